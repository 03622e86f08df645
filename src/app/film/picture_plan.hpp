#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "media/output_guard.hpp"
#include "screen/screen_look.hpp"

namespace animac {

inline constexpr int default_picture_size = 1024;
inline constexpr int default_gif_size = 480;
inline constexpr double default_fps = 30;
inline constexpr double default_gif_fps = 25;
inline constexpr double default_shutter_deg = 180;

// What the user asked of a picture or a film, as they typed it. The numbers are within their
// flags' limits.
struct PictureRequest {
  std::optional<std::string> size;  // N or WxH
  std::optional<std::string> phosphor;
  bool graticule = false;
  std::optional<double> afterglow;
  std::optional<double> bloom;
  std::optional<double> intensity;
  std::optional<double> fps;
  std::optional<double> shutter_deg;
  std::optional<std::string> eye;  // left, right or a position
};

enum class PictureFormat { still, numbered, mp4, webm, gif };

// Pictures a second, as an exact fraction.
struct PictureRate {
  std::int64_t pictures = 30;
  std::int64_t seconds = 1;

  double interval_s() const noexcept {
    return static_cast<double>(seconds) / static_cast<double>(pictures);
  }
};

// A request that has been checked, with its defaults filled in.
struct PicturePlan {
  std::string output;
  Replace replace = Replace::render;
  PictureFormat form = PictureFormat::still;
  int width = default_picture_size;
  int height = default_picture_size;
  ScreenLook look;
  bool in_colour = false;  // a colour monitor, whatever the look's phosphor
  PictureRate rate;
  double shutter_s = 0;

  // In so long a signal.
  std::int64_t pictures_in(std::int64_t samples, double rate_hz) const noexcept;
  int side() const noexcept { return width < height ? width : height; }  // of the scope
  bool is_film() const noexcept { return form != PictureFormat::still; }
  bool holds_sound() const noexcept {
    return form == PictureFormat::mp4 || form == PictureFormat::webm;
  }
};

// Throws UsageError.
ScreenLook look_of(const PictureRequest& request);

// None if the name is not that of a picture or a film. Throws UsageError.
std::optional<PicturePlan> plan_pictures(const std::string& output, const PictureRequest& request,
                                         bool overwrite = false);

// Throws UsageError, with that remedy, if the request has any flag at all.
void reject_picture_flags(const PictureRequest& request, const std::string& remedy);

}  // namespace animac
