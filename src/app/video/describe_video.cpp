#include "app/video/describe_video.hpp"

#include <fmt/format.h>

#include <chrono>

#include "app/video/video_decoder.hpp"

namespace animac {

VideoInfo describe_video(VideoSource source) {
  if (source.kind != VideoSource::Kind::file) {
    check_for_ffmpeg();
    const Image black{4, 3, std::vector<std::uint16_t>(std::size_t{4} * 3 * 4)};
    return {std::move(source), Texture(black, Texture::Use::light)};
  }
  constexpr std::chrono::seconds patience(20);
  const auto on_wait = [&, deadline = std::chrono::steady_clock::now() + patience] {
    if (std::chrono::steady_clock::now() < deadline) return;
    throw Error({source.name},
                fmt::format("ffmpeg found no picture in it in {} s", patience.count()),
                "convert it to a plain .mp4");
  };
  probe_video(source, on_wait);
  VideoDecoder decoder(source, 0);
  VideoPicture picture;
  if (!decoder.read(picture, on_wait)) throw Error(std::vector{decoder.error(on_wait)});
  return {std::move(source), Texture(picture.image(), Texture::Use::light)};
}

}  // namespace animac
