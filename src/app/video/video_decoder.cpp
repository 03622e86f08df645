#include "app/video/video_decoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <system_error>

#include "core/base/text.hpp"
#include "platform/cameras.hpp"
#include "load/formats/rig/setting.hpp"

namespace animac {
namespace {

using Words = std::vector<std::string>;

void add_words(Words& words, const std::string& line) {
  std::istringstream stream(line);
  for (std::string word; stream >> word;) words.push_back(word);
}

// With "file:", no dash or colon in a name means anything. With the list, no playlist fetches.
void add_file(Words& words, const VideoSource& source) {
  add_words(words, "-protocol_whitelist file,pipe -i");
  words.push_back("file:" + source.path);
}

// A file keeps its shape. A stream's is not known when the rig is laid out, so it gets margins.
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

Words decoder_words(const VideoSource& source, std::int64_t first) {
  Words words;
  add_words(words, "ffmpeg -nostdin -v error");
  std::string pace = fmt::format("fps={}/{}", source.pictures, source.seconds);
  if (source.kind == VideoSource::Kind::file) {
    // The file's own times are kept, so that a picture has one number however it is reached. The
    // seek falls short, since not every format lands where it is told to.
    const double start_s = static_cast<double>(first) * source.seconds / source.pictures;
    add_words(words, "-copyts -start_at_zero");
    if (start_s > 1) add_words(words, fmt::format("-noaccurate_seek -ss {:.6f}", start_s - 1));
    pace += fmt::format(":start_time={:.6f}", start_s);
    add_file(words, source);
  } else if (source.kind == VideoSource::Kind::pipe) {
    add_words(words, "-analyzeduration 200000");  // microseconds, by which it would start late
    add_file(words, source);
  } else if (source.path == test_camera) {
    add_words(words, "-f lavfi -i testsrc=size=320x240:rate=30");
  } else {
    std::ranges::copy(camera_input(source.path), std::back_inserter(words));
  }
  add_words(words, "-map 0:v:0 -vf " + pace + ',' + sizing_filter(source));
  add_words(words, "-pix_fmt rgba -c:v pam -threads 1 -flush_packets 1 -f image2pipe pipe:1");
  return words;
}

std::unique_ptr<ChildProcess> start_reading(const Words& words) {
  try {
    return std::make_unique<ChildProcess>(words, ChildProcess::Output::read);
  } catch (const std::system_error& error) {
    throw Error(
        error.code() == std::errc::no_such_file_or_directory
            ? fmt::format("a video or a camera needs {}, which is not on the PATH", words.front())
            : fmt::format("cannot run {} ({})", words.front(), lower_case(error.code().message())),
        "install ffmpeg (apt install ffmpeg, brew install ffmpeg or winget install ffmpeg)");
  }
}

// Empty at the end.
std::string line_from(ChildProcess& child, const Decoder::Waiting& waiting) {
  constexpr std::size_t longest = 200;
  std::string line;
  for (char letter = 0; line.size() < longest && child.read({&letter, 1}, waiting);) {
    if (letter == '\n') break;
    if (letter != '\r') line += letter;
  }
  return line;
}

// Its last line, less the name that leads it: " (invalid data found when processing input)".
std::string reason_from(ChildProcess& child, const Decoder::Waiting& waiting) {
  child.finish(waiting);
  const std::string words = child.last_words(400);
  std::string_view line =
      trimmed(std::string_view(words).substr(0, words.find_last_not_of("\r\n") + 1));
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

// What ffprobe says of a file's first video. It is 0 where that is unknown.
struct Measures {
  int pictures = 0, seconds = 0;
  double length_s = 0;
  double packets = 0;
};

Measures probed(const VideoSource& file, bool counts, const Decoder::Waiting& waiting) {
  Words words;
  add_words(words,
            "ffprobe -v error -select_streams v:0 -of default=noprint_wrappers=1 -show_entries "
            "stream=r_frame_rate,duration,nb_read_packets:format=duration");
  if (counts) words.emplace_back("-count_packets");
  add_file(words, file);
  const auto ffprobe = start_reading(words);

  Measures measures;
  bool has_video = false;
  for (std::string line; !(line = line_from(*ffprobe, waiting)).empty();) {
    const std::string value = line.substr(line.find('=') + 1);
    const double number = parse_number(value).value_or(0);
    if (line.starts_with("duration=") && measures.length_s <= 0) measures.length_s = number;
    if (line.starts_with("nb_read_packets=")) measures.packets = number;
    if (!line.starts_with("r_frame_rate=")) continue;
    has_video = true;
    char stroke = 0;
    std::istringstream(value) >> measures.pictures >> stroke >> measures.seconds;
  }
  if (!has_video) throw Error(std::vector{no_video(file, reason_from(*ffprobe, waiting))});
  return measures;
}

}  // namespace

Image VideoPicture::image() const {
  Image wide{width, height, std::vector<std::uint16_t>(rgba.size())};
  std::ranges::transform(rgba, wide.rgba.begin(), [](char byte) {
    return static_cast<std::uint16_t>(static_cast<unsigned char>(byte) * 257);
  });
  return wide;
}

Decoder::Decoder(const VideoSource& source, std::int64_t first)
    : source_(source), next_(first), ffmpeg_(start_reading(decoder_words(source, first))) {}

// Each is a PAM file.
bool Decoder::read(VideoPicture& picture, const Waiting& waiting) {
  picture.width = picture.height = 0;
  for (std::string line; (line = line_from(*ffmpeg_, waiting)) != "ENDHDR";) {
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
  if (!ffmpeg_->read(picture.rgba, waiting)) return false;
  ++next_;
  return true;
}

Diagnostic Decoder::fault(const Waiting& waiting) {
  const std::string reason = reason_from(*ffmpeg_, waiting);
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

void measure_video(VideoSource& file, const Decoder::Waiting& waiting) {
  check_for_ffmpeg();
  Measures measures = probed(file, false, waiting);
  if (measures.length_s <= 0) measures = probed(file, true, waiting);  // a bare stream has none

  // One that is too quick keeps every second or third picture, so that it moves evenly.
  const double rate_hz = static_cast<double>(measures.pictures) / std::max(measures.seconds, 1);
  if (rate_hz >= 1 && rate_hz <= 240 && measures.seconds > 0 && measures.seconds < 1'000'000) {
    file.pictures = measures.pictures;
    file.seconds =
        measures.seconds * static_cast<int>(std::ceil(rate_hz / (VideoSource::stream_rate + 1)));
  }
  constexpr double longest_s = 1e7;
  const double length_s =
      measures.length_s > 0 ? measures.length_s : measures.packets / std::max(rate_hz, 1e-3);
  file.length = std::max<std::int64_t>(
      std::llround(std::min(length_s, longest_s) * file.pictures / file.seconds), 1);
}

}  // namespace animac
