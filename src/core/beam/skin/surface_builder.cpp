#include "core/beam/skin/surface_builder.hpp"

#include <cstring>
#include <glm/geometric.hpp>
#include <numeric>

#include "core/base/maths.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/art/layout.hpp"
#include "core/beam/skin/ribs.hpp"

namespace animac {
namespace {

// The default values of a bone's rows from `wide` to `backdrop`.
constexpr auto plain_rows = [] {
  constexpr std::size_t first = BoneParam("bone.*.wide").index;
  std::array<float, BoneParam("bone.*.backdrop").index + 1 - first> values{};
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = spec::bone_rows[first + i].default_value;
  return values;
}();

void find_slopes(std::span<const float> profile, std::span<float> slopes) noexcept {
  const std::size_t last = profile.size() - 1;
  for (std::size_t i = 0; i <= last; ++i) {
    const std::size_t before = i > 0 ? i - 1 : 0;
    const std::size_t after = std::min(i + 1, last);
    slopes[i] = (profile[after] - profile[before]) * static_cast<float>(last) /
                static_cast<float>(after - before);
  }
}

std::vector<std::size_t> carriers_of(const Rig& rig) {
  std::vector<std::size_t> carriers;
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    if (carries(rig.artwork()[bone])) carriers.push_back(bone);
  }
  return carriers;
}

// `limb` leads away from the joint along the other bone, and `own` likewise along this one.
Crease crease_at(const glm::dmat3& axes, const glm::dvec3& own, const glm::dvec3& limb,
                 float wrinkle) noexcept {
  constexpr float deepest = 0.9F;
  const glm::vec2 inward(glm::dot(limb, axes[0]), glm::dot(limb, axes[2]));
  const float sine = glm::length(inward);
  if (sine < 1e-4F) return {};
  const float bend = std::atan2(sine, static_cast<float>(-glm::dot(limb, own)));
  const float depth = std::min(wrinkle * bend / (pi / 2), deepest);
  return {inward * (depth / sine), depth};
}

// `relief` is the part of the picture's relief that counts for hiding.
void classify(Solid& solid, Surface& surface, float relief) noexcept {
  const bool is_screwed = surface.wring != 0 && !surface.is_round();
  const float bumps = relief + std::max(surface.creases[0].depth, surface.creases[1].depth);
  surface.roughness = std::min(
      bumps + (is_screwed ? std::abs(surface.wring) * solid.widest * surface.per_length : 0),
      0.35F);
  solid.folds_over = !surface.ribs.empty() || bumps > 0 || is_screwed;
  solid.shaped = solid.folds_over || surface.wide != 1 || surface.deep != 1;
}

}  // namespace

SurfaceBuilder::SurfaceBuilder(const Rig& rig, const Profiles& profiles)
    : rig_(rig),
      surfaces_(rig.bones().size()),
      slopes_(surfaces_.size()),
      first_children_(surfaces_.size(), navel),
      warp_order_(rig.warped_bones().size()),
      warps_(warp_order_.size()),
      carriers_(carriers_of(rig)),
      sheets_(carriers_.size()),
      sheet_surfaces_(carriers_.size()),
      ribs_((surfaces_.size() + carriers_.size()) * (Spine::cells + 1)),
      boxes_((surfaces_.size() + carriers_.size()) * Spine::cells / Surface::cells_in_box) {
  for (std::size_t bone = surfaces_.size(); bone-- > 0;) {
    const Artwork& artwork = rig.artwork()[bone];
    has_artwork_ = has_artwork_ || artwork.thickness || artwork.paint || carries(artwork);
    if (const int parent = rig.bones()[bone].parent; parent != navel)
      first_children_[parent] = static_cast<int>(bone);
    surfaces_[bone].bone = bone;
    surfaces_[bone].profile = profiles[bone];
    slopes_[bone].resize(profiles[bone].size());
    find_slopes(profiles[bone], slopes_[bone]);
    surfaces_[bone].slopes = slopes_[bone];
  }

  std::iota(warp_order_.begin(), warp_order_.end(), 0);
  std::ranges::sort(warp_order_, {},
                    [&](std::size_t i) { return std::pair(rig.warped_bones()[i], i); });
  for (std::size_t i = 0; i < warps_.size(); ++i) {
    std::span<const Warp>& own = surfaces_[rig.warped_bones()[warp_order_[i]]].warps;
    own = std::span(warps_).subspan(i - own.size(), own.size() + 1);
  }
}

bool SurfaceBuilder::is_needed(const Values& values) const noexcept {
  if (has_artwork_) return true;
  for (std::size_t bone = 0; bone < surfaces_.size(); ++bone) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): taking -0 for work does no harm
    if (std::memcmp(&values[param_id("bone.*.wide", bone)], plain_rows.data(), sizeof plain_rows) !=
        0)
      return true;
  }
  return false;
}

void SurfaceBuilder::shape(const Values& values, ViewScene& scene, Yield yield) noexcept {
  PacedYield paced(yield);
  ribs_.clear();
  boxes_.clear();
  read_warps(values);
  for (const std::size_t bone : scene.profiles().blended())
    find_slopes(surfaces_[bone].profile, slopes_[bone]);
  float back = 0;
  for (std::size_t bone = 0; bone < surfaces_.size(); ++bone) {
    Solid& solid = scene.solids()[bone];
    Surface& surface = surfaces_[bone];
    if (!solid.exists) continue;
    surface.r = static_cast<float>(scene.zoom() * stretched_r(values, bone));
    read_surface(values, bone, solid);
    crease(values, bone, scene);
    bend(values, scene.turn() * scene.posed()[bone].start.axes, solid, surface);

    classify(solid, surface, surface.relief);
    if (solid.shaped) {
      solid.widest *= std::max(surface.wide, surface.deep);
      bound_cells(solid, surface, solid.widest, scene.lens());
    }
    back = std::min(back, solid.box.low.z);
    paced.after(surface.ribs.empty() ? 100 : 3000);
  }
  for (std::size_t sheet = 0; sheet < sheets_.size(); ++sheet) {
    place_sheet(values, sheet, scene, back - 0.05F);
    paced.after(sheet_surfaces_[sheet].ribs.empty() ? 150 : 3000);
  }
}

void SurfaceBuilder::read_warps(const Values& values) noexcept {
  for (std::size_t i = 0; i < warps_.size(); ++i) {
    const auto pair = [&](WarpParam x, WarpParam y) {
      return glm::vec2(values[rig_.params().warp_id(x, warp_order_[i])],
                       values[rig_.params().warp_id(y, warp_order_[i])]);
    };
    warps_[i] = {pair("warp.*.x", "warp.*.y"), 2.0F / pair("warp.*.width", "warp.*.height"),
                 pair("warp.*.move_x", "warp.*.move_y"),
                 1.0F - 1.0F / pair("warp.*.stretch_x", "warp.*.stretch_y")};
  }
}

void SurfaceBuilder::read_surface(const Values& values, std::size_t bone, Solid& solid) noexcept {
  const auto value = [&](BoneParam param) { return values[param_id(param, bone)]; };
  Surface& surface = surfaces_[bone];
  surface.per_length = 1 / std::max(solid.length, 1e-6F);
  surface.wide = value("bone.*.wide");
  surface.deep = value("bone.*.deep");
  surface.turn = solid.twist();
  surface.wring = static_cast<float>(radians(value("bone.*.wring")));
  surface.relief = rig_.artwork()[bone].thickness ? value("bone.*.relief") : 0;
  surface.colour = {value("bone.*.red"), value("bone.*.green"), value("bone.*.blue")};
  solid.surface = &surface;
}

void SurfaceBuilder::crease(const Values& values, std::size_t bone,
                            const ViewScene& scene) noexcept {
  constexpr float reach = 0.5F;  // of the bone, at most
  Surface& surface = surfaces_[bone];
  surface.creases = {};
  const float wrinkle = values[param_id("bone.*.wrinkle", bone)];
  if (wrinkle == 0 || surface.r == 0) return;

  const std::span<const PosedBone> posed = scene.posed();
  const glm::dmat3& start = posed[bone].start.axes;
  const glm::dmat3& end = posed[bone].end.axes;
  if (const int parent = rig_.bones()[bone].parent; parent != navel)
    surface.creases[0] = crease_at(start, start[1], -posed[parent].end.axes[1], wrinkle);
  if (const int child = first_children_[bone]; child != navel)
    surface.creases[1] = crease_at(end, -end[1], posed[child].start.axes[1], wrinkle);

  const float folds = values[param_id("bone.*.folds", bone)];
  surface.fold_length = std::min(reach / folds, surface.r * surface.per_length);
  surface.folds_reach = folds * surface.fold_length;
}

// `to_view` takes the bone's axes at its start into view space.
void SurfaceBuilder::bend(const Values& values, const glm::dmat3& to_view, Solid& solid,
                          Surface& surface) noexcept {
  surface.ribs = {};
  if (!Spine::is_bent(values, surface.bone) || solid.length == 0) return;
  const std::span<Rib> ribs = ribs_.append(Spine::cells + 1);
  build_ribs(Spine(values, surface.bone), to_view, solid, ribs);
  surface.ribs = ribs;
}

void SurfaceBuilder::bound_cells(Solid& solid, Surface& surface, float girth,
                                 const Lens& lens) noexcept {
  if (surface.ribs.empty()) return solid.bound(girth, lens);
  const std::span<Box> boxes = boxes_.append(Spine::cells / Surface::cells_in_box);
  Box whole{solid.start, solid.start};
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const std::span<const Rib> ribs =
        surface.ribs.subspan(i * Surface::cells_in_box, Surface::cells_in_box + 1);
    Box part{ribs[0].centre, ribs[0].centre};
    for (const Rib& rib : ribs) {
      const glm::vec3 reach = girth * glm::sqrt(rib.u * rib.u + rib.v * rib.v);
      part = around(part, {rib.centre - reach, rib.centre + reach});
    }
    boxes[i] = on_screen(part, lens);
    whole = around(whole, part);
  }
  surface.boxes = boxes;
  solid.bound(whole, lens);
}

void SurfaceBuilder::place_sheet(const Values& values, std::size_t sheet, const ViewScene& scene,
                                 float back) noexcept {
  const std::size_t bone = carriers_[sheet];
  const Lens& lens = scene.lens();
  Solid& solid = sheets_[sheet] = scene.solids()[bone];
  Surface& surface = sheet_surfaces_[sheet] = surfaces_[bone];
  if (!solid.exists) return;
  solid.surface = &surface;
  solid.shaped = surface.is_sheet = true;
  solid.concave = solid.folds_over = false;
  solid.widest = 0;
  surface.is_backdrop = values[param_id("bone.*.backdrop", bone)] != 0;

  // Artwork is as long as its bone, so it must be narrowed by more than skin is.
  if (const float stretch = values[param_id("bone.*.stretch", bone)]; stretch != 1) {
    surface.wide /= stretch * std::sqrt(stretch);
    surface.deep /= stretch * std::sqrt(stretch);
  }
  if (const auto& lines = rig_.artwork()[bone].lines; lines && !lines->binds.empty()) {
    surface.wide = surface.deep = 1;
    surface.wring = 0;
    surface.ribs = {};
  }

  if (surface.is_backdrop) {
    const BoneEnd& start = scene.posed()[bone].start;
    const glm::mat3 axes = start.axes;
    solid.start = start.position;
    solid.u = axes[0];
    solid.d = axes[1];
    solid.v = axes[2];
    solid.own_u = {1, 0};
    solid.length = static_cast<float>(stretched_length(values, bone));
    surface.per_length = 1 / std::max(solid.length, 1e-6F);
    surface.turn = 0;
    bend(values, start.axes, solid, surface);
    flatten(solid, ribs_.from(ribs_.size() - surface.ribs.size()), lens, back);
  }

  const ArtLayout layout(rig_, bone, solid.length);
  const float girth = glm::length(glm::vec2(surface.wide, surface.deep) * layout.half_breadth());
  bound_cells(solid, surface, girth * (surface.is_backdrop ? 1 / lens.magnification(back) : 1),
              lens);
  solid.clipped = true;  // a raster runs on past its sides, and art may be longer than its bone
  if (surface.is_backdrop) solid.scale = 1;
  if (const auto& lines = rig_.artwork()[bone].lines; lines && lines->deforms())
    solid.box = {{-1, -1, -1e4F}, {1, 1, 1e4F}};  // it may be anywhere
}

// Shrinks the cones to fit the filtered picture, which spares most rays a march. If the skin then
// differs from them by less than the beam's width, they alone do the hiding.
void SurfaceBuilder::fit_cones(ViewScene& scene, std::size_t bone) noexcept {
  constexpr float unseen = 0.007F;
  Solid& solid = scene.solids()[bone];
  Surface& surface = surfaces_[bone];
  const float low = 1 - surface.relief * (1 - surface.thickness.darkest);
  const float high = 1 - surface.relief * (1 - surface.thickness.lightest);
  classify(solid, surface, 0);
  const bool is_faint = !solid.shaped && (high - low) / 2 * solid.widest < unseen;
  const float share = std::max(is_faint ? (low + high) / 2 : high, 1e-3F);
  if (!is_faint) classify(solid, surface, std::max((high - low) / share, 1e-6F));

  surface.at_black = (1 - surface.relief) / share;
  surface.by_grey = surface.relief / share;
  surface.r *= share;
  solid.widest *= share;
  scene.set_radius(bone, surface.r);
}

void SurfaceBuilder::filter(ViewScene& scene, float spacing, float stride, Yield yield) noexcept {
  constexpr float sharpness = 1.25F;  // texels for each line or sample: the filters overlap
  constexpr float lines_in_fold = 3;
  PacedYield paced(yield);
  for (std::size_t bone = 0; bone < surfaces_.size(); ++bone) {
    const Solid& solid = scene.solids()[bone];
    if (!solid.exists) continue;
    Surface& surface = surfaces_[bone];
    const Artwork& artwork = rig_.artwork()[bone];
    // However thin the bone, a line has a few samples.
    const float round = sharpness * std::max(two_pi * solid.widest / stride, 10.0F);
    const float along = sharpness * solid.length / spacing;
    if (artwork.thickness) surface.thickness = artwork.thickness->level(round, along);
    if (surface.relief > 0) fit_cones(scene, bone);
    if (artwork.paint) surface.paint = artwork.paint->level(round, along);
    surface.fold_length =
        std::max(surface.fold_length, lines_in_fold * spacing * surface.per_length);

    const float thinnest =
        solid.widest * std::min(surface.wide, surface.deep) / std::max(surface.wide, surface.deep);
    surface.grain =
        std::max(std::min(0.4F * thinnest, surface.is_rough() ? 1.5F * spacing : 1), 1e-4F);
    paced.after(50 + 6 * solid.cones.size());
  }
}

}  // namespace animac
