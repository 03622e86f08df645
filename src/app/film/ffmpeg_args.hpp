#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/film/picture_plan.hpp"

namespace animac {

enum class Stream { video, audio };

// The options of each encoder that suits a stream of an MP4 or WebM, best first. Builds of ffmpeg
// differ in which they have.
std::vector<std::string_view> encoder_choices(PictureFormat form, Stream stream);

// An ffmpeg command that succeeds if the encoder works, given `encoder_test_bytes` of input.
std::vector<std::string> encoder_test_args(std::string_view encoder, Stream stream);
inline constexpr std::size_t encoder_test_bytes = 64 * 64 * 3 / 2;

// Each is one of `encoder_choices`, or empty where the film has no use for it.
struct Encoders {
  std::string_view video, audio;
};

// The ffmpeg command that encodes Matroska from standard input into `file`, which may have any
// name.
std::vector<std::string> ffmpeg_args(const PicturePlan& plan, const Encoders& encoders,
                                     const std::filesystem::path& file);

}  // namespace animac
