#include "core/beam/sample_budget.hpp"

#include <numeric>

#include "core/base/maths.hpp"
#include "core/beam/art/layout.hpp"
#include "core/beam/mesh/mesh_detail.hpp"
#include "core/beam/spacing.hpp"

namespace animac {
namespace {

// The area that one sample of line art lights. Time is shared by area, so skin and rasters are
// costed the same way.
constexpr float sample_area = 3e-4F;

constexpr float least_ring_share = 0.3F;

float length_on_screen(const Rig& rig, std::size_t bone) {
  constexpr float usual = 0.5F;  // for a bone that grows from nothing
  const Values& rest = rig.rest();
  const bool is_backdrop = rest[param_id("bone.*.backdrop", bone)] != 0;
  const float length = rest[param_id("bone.*.length", bone)] *
                       (is_backdrop ? 1 : std::abs(rest[param_id("camera.zoom")]));
  return length > 0 ? std::min(length, 1e4F) : usual;
}

// A character's bare bones are dark or lie inside it, so they need no samples.
std::vector<bool> bones_in_solids(const Rig& rig) {
  std::vector<bool> is_bound(rig.bones().size());
  for (std::size_t bone = 0; bone < is_bound.size(); ++bone) {
    if (!is_drawn_solid(rig, bone, rig.rest()) || rig.artwork()[bone].lines->binds.empty())
      continue;
    for (const LineArt::Bind& bind : rig.artwork()[bone].lines->binds) is_bound[bind.bone] = true;
    for (std::size_t other = 0; other < is_bound.size(); ++other) {
      if (rig.rest()[param_id("bone.*.brightness", other)] == 0) is_bound[other] = true;
    }
  }
  return is_bound;
}

}  // namespace

SampleBudget::SampleBudget(const Rig& rig) : rig_(rig) {
  const float zoom = std::abs(rig.rest()[param_id("camera.zoom")]);
  const std::vector<bool> is_bound = bones_in_solids(rig);
  float lines_want = 0;
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const Artwork& artwork = rig.artwork()[bone];
    const std::vector<float>& profile = rig.bones()[bone].profile;
    const float length = length_on_screen(rig, bone);
    const float width = std::min(2 * zoom * rig.rest()[param_id("bone.*.r", bone)] *
                                     std::accumulate(profile.begin(), profile.end(), 0.0F) /
                                     static_cast<float>(profile.size()),
                                 2.0F);
    const bool is_line = width <= 0 && !carries(artwork) && !is_bound[bone];
    if (width > 0 || is_line) skin_wants_ += length * std::max(width, wire_width) / sample_area;
    if (is_line && rig.rest()[param_id("bone.*.length", bone)] > 0)
      lines_want += length * wire_width / sample_area;
    if (width > 0) outline_wants_ += 2 * (length + width) * wire_width / sample_area;
    if (!carries(artwork)) continue;

    const ArtLayout layout(rig, bone, length);
    const bool is_known = artwork.lines && artwork.video == Artwork::still;  // live lines are not
    claims_.push_back({bone, is_known ? artwork.lines->levels.front().samples(layout.scale())
                                      : layout.size().x * layout.size().y / sample_area});
    if (artwork.lines && artwork.lines->solid) {
      const float size = mesh_size(rig, bone, rig.rest());
      claims_.back().wanted_if_solid =
          full_line_length(*artwork.lines->solid, size > 0 ? size : layout.scale()) * wire_width /
          sample_area;
    }
  }
  // With no skin at rest, a radius may still be turned up.
  if (outline_wants_ > 0) ring_share_ = std::max(1 - lines_want / skin_wants_, least_ring_share);
}

void SampleBudget::allocate(const Values& values, float frame_samples) noexcept {
  // No claim may exceed the whole frame, or it would starve the rest.
  const auto counted = [&](float wanted, float brightness) {
    return std::min(wanted, frame_samples) * saturate(20 * brightness);
  };
  const float skin = std::max(std::min(skin_wants_, frame_samples), 1e-3F);
  float total = skin + skin * counted(outline_wants_ / std::max(skin_wants_, 1.0F),
                                      values[param_id("shade.outline")]);
  for (Claim& claim : claims_)
    total += claim.samples =
        counted(is_drawn_solid(rig_, claim.bone, values) ? claim.wanted_if_solid : claim.wanted,
                values[param_id("bone.*.brightness", claim.bone)]);
  for (Claim& claim : claims_) claim.samples *= frame_samples / total;
  for_skin_ = frame_samples * std::max(skin / total, 0.1F);
}

std::vector<std::size_t> simplified_bones(const Rig& rig, double rate_hz) {
  SampleBudget budget(rig);
  const Values& lit = rig.rest();
  budget.allocate(lit, static_cast<float>(rate_hz) / lit[param_id("clock.refresh")]);
  std::vector<std::size_t> bones;
  for (const SampleBudget::Claim& claim : budget.claims_) {
    const auto& lines = rig.artwork()[claim.bone].lines;
    const float size = ArtLayout(rig, claim.bone, length_on_screen(rig, claim.bone)).scale();
    if (lines && claim.samples > 0 && !is_drawn_solid(rig, claim.bone, lit) &&
        lines->level_for(claim.samples, size) > 0)
      bones.push_back(claim.bone);
  }
  return bones;
}

}  // namespace animac
