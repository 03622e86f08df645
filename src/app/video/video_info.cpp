#include "app/video/video_info.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "app/video/video_decoder.hpp"
#include "load/import/picture_file.hpp"
#include "load/program/asset_cache.hpp"
#include "media/lane_format.hpp"

namespace animac {
namespace {

using SourceKind = VideoSource::Kind;

VideoInfo blank_video_info(VideoSource source) {
  check_for_ffmpeg();
  const Image black{4, 3, std::vector<std::uint16_t>(std::size_t{4} * 3 * 4)};
  return {std::move(source), Texture(black, Texture::Use::light)};
}

VideoInfo read_video_info(const std::string& name, const FileStamp& stamp) {
  constexpr std::chrono::seconds patience(20);
  const auto on_wait = [&, deadline = std::chrono::steady_clock::now() + patience] {
    if (std::chrono::steady_clock::now() < deadline) return;
    throw Error({name}, fmt::format("ffmpeg found no picture in it in {} s", patience.count()),
                "convert it to a plain .mp4");
  };
  VideoSource source{SourceKind::file, name, stamp.path};
  probe_video(source, on_wait);
  VideoDecoder decoder(source, 0);
  VideoPicture picture;
  if (!decoder.read(picture, on_wait)) throw Error(std::vector{decoder.error(on_wait)});
  return {std::move(source), Texture(picture.image(), Texture::Use::light), hash_of_file(stamp)};
}

}  // namespace

std::int64_t VideoSource::number_at(double time_s) const noexcept {
  constexpr double slack_s = 1e-6;  // frames and pictures often start together, apart from rounding
  const auto number =
      static_cast<std::int64_t>(std::floor((time_s + slack_s) * pictures / seconds));
  return length > 0 ? (number % length + length) % length : number;
}

bool is_still(const std::filesystem::path& path) {
  const std::string ending = file_extension(path.string());
  return ending == ".png" || ending == ".jpg" || ending == ".jpeg" || is_picture(path);
}

std::shared_ptr<const VideoInfo> file_video_info(const std::filesystem::path& path) {
  static AssetCache<FileStamp, VideoInfo> cache;
  const FileStamp stamp(path);
  return cache.find(stamp, [&] { return read_video_info(path.string(), stamp); });
}

std::shared_ptr<const VideoInfo> pipe_video_info(const std::filesystem::path& path) {
  static AssetCache<FileStamp, VideoInfo> cache;
  const FileStamp stamp(path);
  return cache.find(
      stamp, [&] { return blank_video_info({SourceKind::pipe, path.string(), stamp.path}); });
}

std::shared_ptr<const VideoInfo> camera_video_info(const std::string& device) {
  static AssetCache<std::string, VideoInfo> cache;
  return cache.find(device, [&] { return blank_video_info({SourceKind::camera, device, device}); });
}

}  // namespace animac
