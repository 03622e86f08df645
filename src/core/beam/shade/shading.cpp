#include "core/beam/shade/shading.hpp"

#include <glm/geometric.hpp>

#include "core/rig/rotation.hpp"

namespace animac {

bool Shading::is_on(const Values& values) noexcept {
  const auto is_set = [&](RigParam param) { return values[param_id(param)] != 0; };
  return is_set("shade.light") || is_set("shade.shine") || is_set("shade.rounding") ||
         is_set("shade.slope") || is_set("shade.fog") || is_set("shade.wobble") ||
         is_set("colour.pass");
}

void Shading::set(const Rig& rig, const Values& values, bool can_blank, bool has_colour) noexcept {
  const auto value = [&](RigParam param) { return values[param_id(param)]; };
  light = value("shade.light");
  shine = value("shade.shine");
  rounding = value("shade.rounding");
  slope = value("shade.slope");
  fog = value("shade.fog");
  wobble = value("shade.wobble");
  toward_light = bone_axes(value("shade.theta"), value("shade.phi"), 0)[1];
  halfway = glm::normalize(toward_light + glm::vec3(0, 0, 1.001F));

  // A hard threshold would fall between samples, and crawl.
  constexpr float blur_deg = 6;
  const auto tangent = [&](float by_deg) {
    return static_cast<float>(
        std::tan(radians(std::clamp(value("shade.threshold") + by_deg, 0.0F, 89.9F))));
  };
  gentle = tangent(-blur_deg);
  steep = tangent(blur_deg);
  fog_depth = std::max(0.6F * std::abs(value("camera.zoom")), 1e-6F);
  sees_through = as_choice<Hide>(value("beam.hide")) == Hide::none;

  paint_contrast = can_blank ? 0 : 0.25F;
  pass = as_choice<ColourPass>(value("colour.pass"));
  keeps_colour = has_colour && can_blank;
  softness = std::max(value("colour.soft"), 1e-3F);
  tone_count = std::min(rig.params().names(spec::Family::tone).size(), max_tones);
  colouriser =
      tone_count > 0 && (keeps_colour || pass != ColourPass::all) ? value("colour.colouriser") : 0;
  for (std::size_t i = 0; i < tone_count; ++i) {
    const auto of = [&](ToneParam param) { return values[rig.params().tone_id(param, i)]; };
    tones[i] = {of("tone.*.grey"), {of("tone.*.red"), of("tone.*.green"), of("tone.*.blue")}};
  }
  std::ranges::sort(std::span(tones).first(tone_count), {}, &Tone::grey);
}

}  // namespace animac
