#include "app/video/video_decoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <system_error>

#include "core/base/text.hpp"
#include "load/text/parse_number.hpp"
#include "load/text/words.hpp"
#include "platform/cameras.hpp"

namespace animac {
namespace {

using Args = std::vector<std::string>;

// "file:" stops ffmpeg interpreting a dash or colon in the name. The whitelist stops a playlist
// from fetching anything.
void add_file(Args& args, const VideoSource& source) {
  append_words(args, "-protocol_whitelist file,pipe -i");
  args.push_back("file:" + source.path);
}

// A file keeps its aspect ratio. A stream's is unknown when the rig is laid out, so it is padded to
// 4:3.
std::string sizing_filter(const VideoSource& source) {
  constexpr int side = VideoSource::most_side;
  const auto within = [](const auto& width, const auto& height) {
    return fmt::format(
        "scale=w='max(1,round(min({0},{1}*dar)))':h='max(1,round(min({1},{0}/dar)))':"
        "flags=area+accurate_rnd+full_chroma_int+bitexact",
        width, height);
  };
  const std::string own_side = fmt::format("min({},max(iw,ih))", side);
  if (source.kind == VideoSource::Kind::file) return within(own_side, own_side);
  return within(side, side * 3 / 4) +
         fmt::format(",format=rgba,pad={}:{}:-1:-1", side, side * 3 / 4);
}

Args decoder_args(const VideoSource& source, std::int64_t first) {
  Args args;
  append_words(args, "ffmpeg -nostdin -v error");
  std::string pace = fmt::format("fps={}/{}", source.pictures, source.seconds);
  if (source.kind == VideoSource::Kind::file) {
    // The file's timestamps are kept, so that a picture has the same number however it is reached.
    // The seek aims early, since not every format seeks accurately.
    const double start_s = static_cast<double>(first) * source.seconds / source.pictures;
    append_words(args, "-copyts -start_at_zero");
    if (start_s > 1) append_words(args, fmt::format("-noaccurate_seek -ss {:.6f}", start_s - 1));
    pace += fmt::format(":start_time={:.6f}", start_s);
    add_file(args, source);
  } else if (source.kind == VideoSource::Kind::pipe) {
    append_words(args, "-analyzeduration 200000");  // microseconds; more would delay the start
    add_file(args, source);
  } else if (source.path == test_camera) {
    append_words(args, "-f lavfi -i testsrc=size=320x240:rate=30");
  } else {
    std::ranges::copy(ffmpeg_camera_args(source.path), std::back_inserter(args));
  }
  append_words(args, "-map 0:v:0 -vf " + pace + ',' + sizing_filter(source));
  append_words(args, "-pix_fmt rgba -c:v pam -threads 1 -flush_packets 1 -f image2pipe pipe:1");
  return args;
}

std::unique_ptr<ChildProcess> start_reading(const Args& args) {
  try {
    return std::make_unique<ChildProcess>(args, ChildProcess::Output::read);
  } catch (const std::system_error& error) {
    throw Error(
        error.code() == std::errc::no_such_file_or_directory
            ? fmt::format("a video or a camera needs {}, which is not on the PATH", args.front())
            : fmt::format("cannot run {} ({})", args.front(), lower_case(error.code().message())),
        "install ffmpeg (apt install ffmpeg, brew install ffmpeg or winget install ffmpeg)");
  }
}

// Empty at the end of the output.
std::string line_from(ChildProcess& child, const VideoDecoder::WaitCallback& on_wait) {
  constexpr std::size_t longest = 200;
  std::string line;
  for (char letter = 0; line.size() < longest && child.read({&letter, 1}, on_wait);) {
    if (letter == '\n') break;
    if (letter != '\r') line += letter;
  }
  return line;
}

// ffmpeg's last line without its prefix: " (invalid data found when processing input)".
std::string error_reason(ChildProcess& child, const VideoDecoder::WaitCallback& on_wait) {
  child.finish(on_wait);
  const std::string log = child.output_tail(400);
  std::string_view line =
      trimmed(std::string_view(log).substr(0, log.find_last_not_of("\r\n") + 1));
  line.remove_prefix(line.rfind('\n') + 1);
  if (const std::size_t colon = line.rfind(": "); colon != std::string_view::npos)
    line.remove_prefix(colon + 2);
  return line.empty() ? "" : fmt::format(" ({})", lower_case(line));
}

Diagnostic no_video(const VideoSource& source, const std::string& reason) {
  return {{source.name},
          "this is neither a picture nor a video that ffmpeg can play" + reason,
          "check that it is whole, and the file you meant"};
}

// What ffprobe reports for a file's first video stream. Unknown fields are 0.
struct ProbeResult {
  int pictures = 0, seconds = 0;
  double length_s = 0;
  double packets = 0;
};

ProbeResult probe_file(const VideoSource& file, bool counts,
                       const VideoDecoder::WaitCallback& on_wait) {
  Args args;
  append_words(args,
               "ffprobe -v error -select_streams v:0 -of default=noprint_wrappers=1 -show_entries "
               "stream=r_frame_rate,duration,nb_read_packets:format=duration");
  if (counts) args.emplace_back("-count_packets");
  add_file(args, file);
  const auto ffprobe = start_reading(args);

  ProbeResult result;
  bool has_video = false;
  for (std::string line; !(line = line_from(*ffprobe, on_wait)).empty();) {
    const std::string value = line.substr(line.find('=') + 1);
    const double number = parse_number(value).value_or(0);
    if (line.starts_with("duration=") && result.length_s <= 0) result.length_s = number;
    if (line.starts_with("nb_read_packets=")) result.packets = number;
    if (!line.starts_with("r_frame_rate=")) continue;
    has_video = true;
    char stroke = 0;
    std::istringstream(value) >> result.pictures >> stroke >> result.seconds;
  }
  if (!has_video) throw Error(std::vector{no_video(file, error_reason(*ffprobe, on_wait))});
  return result;
}

}  // namespace

Image VideoPicture::image() const {
  Image wide{width, height, std::vector<std::uint16_t>(rgba.size())};
  std::ranges::transform(rgba, wide.rgba.begin(), [](char byte) {
    return static_cast<std::uint16_t>(static_cast<unsigned char>(byte) * 257);
  });
  return wide;
}

VideoDecoder::VideoDecoder(const VideoSource& source, std::int64_t first)
    : source_(source), next_(first), ffmpeg_(start_reading(decoder_args(source, first))) {}

// Each picture arrives as a PAM file.
bool VideoDecoder::read(VideoPicture& picture, const WaitCallback& on_wait) {
  picture.width = picture.height = 0;
  for (std::string line; (line = line_from(*ffmpeg_, on_wait)) != "ENDHDR";) {
    if (line.empty()) return false;
    std::istringstream fields(line);
    std::string key;
    fields >> key;
    if (key == "WIDTH") fields >> picture.width;
    if (key == "HEIGHT") fields >> picture.height;
  }
  if (std::min(picture.width, picture.height) < 1 ||
      std::max(picture.width, picture.height) > VideoSource::most_side)
    return false;
  picture.rgba.resize(std::size_t{4} * picture.width * picture.height);
  if (!ffmpeg_->read(picture.rgba, on_wait)) return false;
  ++next_;
  return true;
}

Diagnostic VideoDecoder::error(const WaitCallback& on_wait) {
  const std::string reason = error_reason(*ffmpeg_, on_wait);
  if (source_.kind == VideoSource::Kind::camera) {
    return {{source_.name},
            "this camera gives no picture" + reason,
            "check its name, and that it is plugged in and not in use"};
  }
  if (source_.kind == VideoSource::Kind::pipe)
    return {{source_.name}, "the stream in this pipe has ended" + reason, "send it a video"};
  return no_video(source_, reason);
}

void check_for_ffmpeg() { start_reading({"ffmpeg", "-version"}); }

void probe_video(VideoSource& file, const VideoDecoder::WaitCallback& on_wait) {
  check_for_ffmpeg();
  ProbeResult result = probe_file(file, false, on_wait);
  if (result.length_s <= 0)
    result = probe_file(file, true, on_wait);  // a raw stream has no duration

  // A video that is too fast keeps every second or third picture, so that it moves evenly.
  const double rate_hz = static_cast<double>(result.pictures) / std::max(result.seconds, 1);
  if (rate_hz >= 1 && rate_hz <= 240 && result.seconds > 0 && result.seconds < 1'000'000) {
    file.pictures = result.pictures;
    file.seconds =
        result.seconds * static_cast<int>(std::ceil(rate_hz / (VideoSource::stream_rate + 1)));
  }
  constexpr double longest_s = 1e7;
  const double length_s =
      result.length_s > 0 ? result.length_s : result.packets / std::max(rate_hz, 1e-3);
  file.length = std::max<std::int64_t>(
      std::llround(std::min(length_s, longest_s) * file.pictures / file.seconds), 1);
}

}  // namespace animac
