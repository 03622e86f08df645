#include "app/video/video_info.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "load/import/picture_file.hpp"
#include "app/video/video_decoder.hpp"
#include "load/program/asset_cache.hpp"
#include "media/lane_format.hpp"

namespace animac {
namespace {

using SourceKind = VideoSource::Kind;

Footage blank_footage(VideoSource source) {
  check_for_ffmpeg();
  const Image black{4, 3, std::vector<std::uint16_t>(std::size_t{4} * 3 * 4)};
  return {std::move(source), Texture(black, Texture::Use::light)};
}

Footage read_footage(const std::string& name, const FileStamp& stamp) {
  constexpr std::chrono::seconds patience(20);
  const auto waiting = [&, deadline = std::chrono::steady_clock::now() + patience] {
    if (std::chrono::steady_clock::now() < deadline) return;
    throw Error({name}, fmt::format("ffmpeg found no picture in it in {} s", patience.count()),
                "convert it to a plain .mp4");
  };
  VideoSource source{SourceKind::file, name, stamp.path};
  measure_video(source, waiting);
  Decoder decoder(source, 0);
  VideoPicture picture;
  if (!decoder.read(picture, waiting)) throw Error(std::vector{decoder.fault(waiting)});
  return {std::move(source), Texture(picture.image(), Texture::Use::light), hash_of_file(stamp)};
}

}  // namespace

std::int64_t VideoSource::number_at(double time_s) const noexcept {
  constexpr double slack_s = 1e-6;  // frames and pictures often start together, but for rounding
  const auto number =
      static_cast<std::int64_t>(std::floor((time_s + slack_s) * pictures / seconds));
  return length > 0 ? (number % length + length) % length : number;
}

bool is_still(const std::filesystem::path& path) {
  const std::string ending = file_ending(path.string());
  return ending == ".png" || ending == ".jpg" || ending == ".jpeg" || is_picture(path);
}

std::shared_ptr<const Footage> file_footage(const std::filesystem::path& path) {
  static Shelf<FileStamp, Footage> shelf;
  const FileStamp stamp(path);
  return shelf.find(stamp, [&] { return read_footage(path.string(), stamp); });
}

std::shared_ptr<const Footage> pipe_footage(const std::filesystem::path& path) {
  static Shelf<FileStamp, Footage> shelf;
  const FileStamp stamp(path);
  return shelf.find(stamp,
                    [&] { return blank_footage({SourceKind::pipe, path.string(), stamp.path}); });
}

std::shared_ptr<const Footage> camera_footage(const std::string& device) {
  static Shelf<std::string, Footage> shelf;
  return shelf.find(device, [&] { return blank_footage({SourceKind::camera, device, device}); });
}

}  // namespace animac
