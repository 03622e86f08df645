#include "app/film/picture_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <numeric>

#include "app/film/png_sequence.hpp"
#include "core/base/diagnostic.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "screen/screen.hpp"

namespace animac {
namespace {

// A GIF counts in hundredths of a second, and browsers slow down a picture that lasts only one.
constexpr double max_gif_fps = 50;

std::optional<PictureFormat> picture_format_of(const std::string& output) {
  const std::string name = lower_case(output);
  if (name.ends_with(".png"))
    return is_numbered(output) ? PictureFormat::numbered : PictureFormat::still;
  if (name.ends_with(".mp4")) return PictureFormat::mp4;
  if (name.ends_with(".webm")) return PictureFormat::webm;
  if (name.ends_with(".gif")) return PictureFormat::gif;
  return std::nullopt;
}

void read_picture_size(const std::string& text, PicturePlan& plan) {
  const auto pixels_in = [&](std::string_view part) {
    int pixels = 0;
    const char* const begin = std::to_address(part.begin());
    const auto [end, error] = std::from_chars(begin, begin + part.size(), pixels);
    if (error != std::errc() || end != begin + part.size() || pixels < min_picture_size ||
        pixels > max_picture_size) {
      throw UsageError("--size cannot be " + in_quotes(text),
                       fmt::format("give N or WxH, from {} to {} pixels, as in 1920x1080",
                                   min_picture_size, max_picture_size));
    }
    return pixels;
  };
  const std::size_t cross = text.find_first_of("xX");
  plan.width = pixels_in(std::string_view(text).substr(0, cross));
  plan.height =
      cross == std::string::npos ? plan.width : pixels_in(std::string_view(text).substr(cross + 1));

  const bool subsamples_chroma = plan.form == PictureFormat::mp4;
  if (subsamples_chroma && (plan.width % 2 != 0 || plan.height % 2 != 0)) {
    throw UsageError("an MP4 that every player can show has an even width and height",
                     fmt::format("try --size {}x{}, or write a .webm", plan.width + plan.width % 2,
                                 plan.height + plan.height % 2));
  }
}

PhosphorType parse_phosphor(const std::string& word) {
  const auto found = std::ranges::find(phosphor_words, lower_case(word));
  if (found == phosphor_words.end()) {
    throw UsageError("no phosphor is named " + in_quotes(word),
                     fmt::format("choose from {}", fmt::join(phosphor_words, ", ")));
  }
  return static_cast<PhosphorType>(found - phosphor_words.begin());
}

// 29.97 and the like stand for television rates, which are 1000/1001 of a whole number.
PictureRate picture_rate_of(double fps) {
  for (const std::int64_t whole : {24, 30, 48, 60, 120}) {
    if (std::abs(fps - static_cast<double>(whole) / 1.001) < 0.005) return {1000 * whole, 1001};
  }
  const std::int64_t thousandths = std::llround(1000 * fps);
  const std::int64_t common = std::gcd(thousandths, std::int64_t{1000});
  return {thousandths / common, 1000 / common};
}

const char* first_film_flag(const PictureRequest& request) {
  if (request.fps) return "--fps";
  if (request.shutter_deg) return "--shutter";
  return request.afterglow ? "--afterglow" : nullptr;
}

}  // namespace

std::int64_t PicturePlan::pictures_in(std::int64_t samples, double rate_hz) const noexcept {
  return std::max<std::int64_t>(
      std::llround(static_cast<double>(samples) / rate_hz / rate.interval_s()), 1);
}

ScreenLook look_of(const PictureRequest& request) {
  return {.phosphor_type = parse_phosphor(request.phosphor.value_or("p31")),
          .graticule = request.graticule,
          .afterglow = static_cast<float>(request.afterglow.value_or(1)),
          .bloom = static_cast<float>(request.bloom.value_or(1)),
          .intensity = static_cast<float>(request.intensity.value_or(1))};
}

std::optional<PicturePlan> plan_pictures(const std::string& output, const PictureRequest& request,
                                         bool overwrite) {
  const std::optional<PictureFormat> form = picture_format_of(output);
  if (!form) return std::nullopt;
  PicturePlan plan{
      .output = output, .replace = unless_overwriting(Replace::render, overwrite), .form = *form};
  if (const char* flag = first_film_flag(request); flag != nullptr && !plan.is_film()) {
    throw UsageError(fmt::format("{} is for films", flag),
                     "leave it out, or write a .mp4, .webm, .gif or NAME%04d.png");
  }

  const bool is_gif = plan.form == PictureFormat::gif;
  if (is_gif) plan.width = plan.height = default_gif_size;
  if (request.size) read_picture_size(*request.size, plan);

  plan.look = look_of(request);

  const double fps = request.fps.value_or(is_gif ? default_gif_fps : default_fps);
  if (is_gif && fps > max_gif_fps) {
    throw UsageError(fmt::format("a GIF cannot show {} pictures a second", fps),
                     fmt::format("give --fps {} or less, or write a .mp4", max_gif_fps));
  }
  plan.rate = picture_rate_of(fps);
  plan.shutter_s = plan.rate.interval_s() * request.shutter_deg.value_or(default_shutter_deg) / 360;
  return plan;
}

void reject_picture_flags(const PictureRequest& request, const std::string& remedy) {
  const char* flag = first_film_flag(request);
  if (request.intensity) flag = "--intensity";
  if (request.bloom) flag = "--bloom";
  if (request.graticule) flag = "--graticule";
  if (request.phosphor) flag = "--phosphor";
  if (request.eye) flag = "--eye";
  if (request.size) flag = "--size";
  if (flag != nullptr) throw UsageError(fmt::format("{} is for pictures and films", flag), remedy);
}

}  // namespace animac
