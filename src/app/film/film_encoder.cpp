#include "app/film/film_encoder.hpp"

#include <fmt/format.h>

#include <bit>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "app/film/ffmpeg_args.hpp"
#include "app/film/matroska.hpp"
#include "core/base/maths.hpp"
#include "core/base/text.hpp"
#include "load/text/words.hpp"
#include "media/output_mark.hpp"

namespace animac {
namespace {

// An MP4 is read back and rearranged at the end, and an atomic write needs a file to rename.
std::string require_regular_file(const std::string& name) {
  std::error_code ignored;
  if (std::filesystem::is_other(name, ignored)) {
    throw Error({name}, "a film cannot go to a pipe or a device", "name a file");
  }
  return name;
}

std::unique_ptr<ChildProcess> start_ffmpeg(const std::vector<std::string>& words) {
  try {
    return std::make_unique<ChildProcess>(words);
  } catch (const std::system_error& error) {
    const bool is_missing = error.code() == std::errc::no_such_file_or_directory;
    throw Error(is_missing
                    ? "a film needs ffmpeg, which is not on the PATH"
                    : fmt::format("cannot run ffmpeg ({})", lower_case(error.code().message())),
                "install it (apt install ffmpeg, brew install ffmpeg or winget install ffmpeg), "
                "or write numbered pictures with -o NAME%04d.png");
  }
}

// `summary`, and then ffmpeg's last lines. Call once it has finished.
Error ffmpeg_error(Diagnostic summary, ChildProcess& ffmpeg) {
  std::vector<Diagnostic> lines{std::move(summary)};
  const std::string words = ffmpeg.output_tail(800);
  for (std::string_view rest = words; !rest.empty();) {
    const std::string_view line = trimmed(take_until(rest, '\n'));
    if (!line.empty()) lines.push_back({SourceLocation{"ffmpeg"}, std::string(line)});
  }
  return Error(lines);
}

// Each is run, since ffmpeg may list an encoder whose library is only a placeholder.
std::string_view working_encoder(const PicturePlan& plan, Stream stream,
                                 const ChildProcess::WaitCallback& on_wait) {
  std::unique_ptr<ChildProcess> best;
  for (const std::string_view encoder : encoder_choices(plan.form, stream)) {
    auto ffmpeg = start_ffmpeg(encoder_test_args(encoder, stream));
    ffmpeg->write(std::string(encoder_test_bytes, '\0'), on_wait);
    if (ffmpeg->finish(on_wait) == 0) return encoder;
    if (!best) best = std::move(ffmpeg);
  }
  throw ffmpeg_error(
      {SourceLocation{plan.output},
       fmt::format("this ffmpeg cannot encode its {}", stream == Stream::video ? "video" : "sound"),
       fmt::format("install one that has {}, or write numbered pictures with -o NAME%04d.png",
                   plan.form == PictureFormat::mp4 ? "libx264 and aac" : "libvpx and libopus")},
      *best);
}

Encoders choose_encoders(const PicturePlan& plan, bool has_sound,
                         const ChildProcess::WaitCallback& on_wait) {
  if (plan.form == PictureFormat::gif) return {};
  return {working_encoder(plan, Stream::video, on_wait),
          has_sound ? working_encoder(plan, Stream::audio, on_wait) : ""};
}

// All of a WebM must lie within its one segment, whose size ffmpeg writes in eight bytes.
void lengthen_webm_segment(std::fstream& file, unsigned more) {
  std::string head(64, '\0');
  file.read(head.data(), std::ssize(head));
  const std::size_t at = head.find("\x18\x53\x80\x67\x01");
  if (at > head.size() - 12) return;
  for (std::size_t i = at + 11; i > at + 4; --i, more >>= 8U) {
    more += static_cast<unsigned char>(head[i]);
    head[i] = static_cast<char>(more);
  }
  file.seekp(0) << head;
}

// In each form's padding, at the end. A tag would be copied into whatever is made of the film.
void mark_film(const OutputFile& film, PictureFormat form) {
  using namespace std::string_literals;
  static_assert(output_mark.size() == 0x10);
  const std::string mark(output_mark);
  const bool is_gif = form == PictureFormat::gif;
  std::fstream file(film.temp_path(), std::ios::in | std::ios::out | std::ios::binary);
  if (form == PictureFormat::webm) lengthen_webm_segment(file, 2 + output_mark.size());
  file.seekp(is_gif ? -1 : 0, std::ios::end);  // a GIF's semicolon must stay last
  file << (is_gif                       ? "\x21\xfe\x10" + mark + "\0;"s
           : form == PictureFormat::mp4 ? "\0\0\0\x18"s + "free" + mark
                                        : "\xec\x90" + mark);
  file.close();
  if (!file) throw write_failure(film.path().string(), {errno, std::generic_category()});
}

}  // namespace

FilmEncoder::FilmEncoder(const PicturePlan& plan, std::optional<double> sound_rate_hz,
                         ChildProcess::WaitCallback on_wait)
    : form_(plan.form),
      interval_s_(plan.rate.interval_s()),
      sound_rate_hz_(sound_rate_hz),
      on_wait_(std::move(on_wait)),
      file_(require_regular_file(plan.output), plan.replace),
      ffmpeg_(start_ffmpeg(ffmpeg_args(
          plan, choose_encoders(plan, sound_rate_hz.has_value(), on_wait_), file_.temp_path()))) {
  send(matroska::header(plan, sound_rate_hz));
}

void FilmEncoder::encode(const Picture& picture, std::string& bytes) const {
  bytes.assign(reinterpret_cast<const char*>(picture.rgb.data()), picture.rgb.size());
}

void FilmEncoder::add_picture(std::string_view bytes) {
  const double time_s = static_cast<double>(pictures_++) * interval_s_;
  send(matroska::block_header(matroska::FilmTrack::pictures, time_s, bytes.size()));
  send(bytes);
}

void FilmEncoder::add_sound(std::span<const float> stereo) {
  if (!sound_rate_hz_ || stereo.empty()) return;
  const double time_s = static_cast<double>(sound_frames_) / *sound_rate_hz_;
  sound_frames_ += std::ssize(stereo) / 2;
  sound_ = matroska::block_header(matroska::FilmTrack::sound, time_s, stereo.size_bytes());
  for (const float sample : stereo) {
    const auto bits = std::bit_cast<std::uint32_t>(safe_sample(sample));
    for (const unsigned shift : {0U, 8U, 16U, 24U}) sound_ += static_cast<char>(bits >> shift);
  }
  send(sound_);
}

void FilmEncoder::commit() {
  std::error_code ignored;
  if (ffmpeg_->finish(on_wait_) != 0 || std::filesystem::is_empty(file_.temp_path(), ignored))
    fail();
  // Some versions of ffmpeg end with status 0 though the disk filled as they closed the file.
  if (ffmpeg_->output_tail(4096).find("Error writing trailer") != std::string::npos) fail();
  on_wait_();
  mark_film(file_, form_);
  file_.commit();
}

void FilmEncoder::send(std::string_view bytes) {
  if (!ffmpeg_->write(bytes, on_wait_)) fail();
}

void FilmEncoder::fail() {
  const int status = ffmpeg_->finish(on_wait_);
  throw ffmpeg_error({SourceLocation{file_.path().string()},
                      fmt::format("ffmpeg did not finish it (status {})", status),
                      "numbered pictures (-o NAME%04d.png) need no ffmpeg"},
                     *ffmpeg_);
}

}  // namespace animac
