#include "core/beam/skin/surface_builder.hpp"

#include <cstring>
#include <glm/geometric.hpp>
#include <numeric>

#include "core/base/maths.hpp"
#include "core/beam/art/layout.hpp"
#include "core/beam/skin/ribs.hpp"

namespace animac {
namespace {

// A bone's rows from `wide` to `backdrop`, as a plain bone has them.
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

// `relief` is as much of its picture's as counts for hiding.
void classify(Solid& solid, Form& form, float relief) noexcept {
  const bool is_screwed = form.wring != 0 && !form.is_round();
  const float bumps = relief + std::max(form.creases[0].depth, form.creases[1].depth);
  form.roughness = std::min(
      bumps + (is_screwed ? std::abs(form.wring) * solid.widest * form.per_length : 0), 0.35F);
  solid.folds_over = !form.ribs.empty() || bumps > 0 || is_screwed;
  solid.shaped = solid.folds_over || form.wide != 1 || form.deep != 1;
}

void include(Box& box, const Box& other) noexcept {
  box = {glm::min(box.low, other.low), glm::max(box.high, other.high)};
}

}  // namespace

Sculptor::Sculptor(const Rig& rig, const Profiles& profiles)
    : rig_(rig),
      forms_(rig.bones().size()),
      slopes_(forms_.size()),
      first_children_(forms_.size(), navel),
      warp_order_(rig.warped_bones().size()),
      warps_(warp_order_.size()),
      carriers_(carriers_of(rig)),
      sheets_(carriers_.size()),
      sheet_forms_(carriers_.size()),
      ribs_((forms_.size() + carriers_.size()) * (Spine::cells + 1)),
      boxes_((forms_.size() + carriers_.size()) * Spine::cells / Form::cells_in_box) {
  for (std::size_t bone = forms_.size(); bone-- > 0;) {
    const Artwork& artwork = rig.artwork()[bone];
    has_artwork_ = has_artwork_ || artwork.thickness || artwork.paint || carries(artwork);
    if (const int parent = rig.bones()[bone].parent; parent != navel)
      first_children_[parent] = static_cast<int>(bone);
    forms_[bone].bone = bone;
    forms_[bone].profile = profiles[bone];
    slopes_[bone].resize(profiles[bone].size());
    find_slopes(profiles[bone], slopes_[bone]);
    forms_[bone].slopes = slopes_[bone];
  }

  std::iota(warp_order_.begin(), warp_order_.end(), 0);
  std::ranges::sort(warp_order_, {},
                    [&](std::size_t i) { return std::pair(rig.warped_bones()[i], i); });
  for (std::size_t i = 0; i < warps_.size(); ++i) {
    std::span<const Warp>& own = forms_[rig.warped_bones()[warp_order_[i]]].warps;
    own = std::span(warps_).subspan(i - own.size(), own.size() + 1);
  }
}

bool Sculptor::has_work(const Values& values) const noexcept {
  if (has_artwork_) return true;
  for (std::size_t bone = 0; bone < forms_.size(); ++bone) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): taking -0 for work does no harm
    if (std::memcmp(&values[param_id("bone.*.wide", bone)], plain_rows.data(), sizeof plain_rows) !=
        0)
      return true;
  }
  return false;
}

void Sculptor::shape(const Values& values, Tableau& tableau) noexcept {
  ribs_.clear();
  boxes_.clear();
  read_warps(values);
  for (const std::size_t bone : tableau.profiles().blended())
    find_slopes(forms_[bone].profile, slopes_[bone]);
  float back = 0;
  for (std::size_t bone = 0; bone < forms_.size(); ++bone) {
    Solid& solid = tableau.solids()[bone];
    Form& form = forms_[bone];
    if (!solid.exists) continue;
    form.r = static_cast<float>(tableau.zoom() * stretched_r(values, bone));
    read_form(values, bone, solid);
    crease(values, bone, tableau);
    bend(values, tableau.turn() * tableau.posed()[bone].start.axes, solid, form);

    classify(solid, form, form.relief);
    if (solid.shaped) {
      solid.widest *= std::max(form.wide, form.deep);
      bound_cells(solid, form, solid.widest, tableau.lens());
    }
    back = std::min(back, solid.box.low.z);
  }
  for (std::size_t sheet = 0; sheet < sheets_.size(); ++sheet)
    hang_sheet(values, sheet, tableau, back - 0.05F);
}

void Sculptor::read_warps(const Values& values) noexcept {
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

void Sculptor::read_form(const Values& values, std::size_t bone, Solid& solid) noexcept {
  const auto value = [&](BoneParam param) { return values[param_id(param, bone)]; };
  Form& form = forms_[bone];
  form.per_length = 1 / std::max(solid.length, 1e-6F);
  form.wide = value("bone.*.wide");
  form.deep = value("bone.*.deep");
  form.turn = solid.twist();
  form.wring = static_cast<float>(radians(value("bone.*.wring")));
  form.relief = rig_.artwork()[bone].thickness ? value("bone.*.relief") : 0;
  form.colour = {value("bone.*.red"), value("bone.*.green"), value("bone.*.blue")};
  solid.form = &form;
}

void Sculptor::crease(const Values& values, std::size_t bone, const Tableau& tableau) noexcept {
  constexpr float reach = 0.5F;  // of the bone, at most
  Form& form = forms_[bone];
  form.creases = {};
  const float wrinkle = values[param_id("bone.*.wrinkle", bone)];
  if (wrinkle == 0 || form.r == 0) return;

  const std::span<const PosedBone> posed = tableau.posed();
  const glm::dmat3& start = posed[bone].start.axes;
  const glm::dmat3& end = posed[bone].end.axes;
  if (const int parent = rig_.bones()[bone].parent; parent != navel)
    form.creases[0] = crease_at(start, start[1], -posed[parent].end.axes[1], wrinkle);
  if (const int child = first_children_[bone]; child != navel)
    form.creases[1] = crease_at(end, -end[1], posed[child].start.axes[1], wrinkle);

  const float folds = values[param_id("bone.*.folds", bone)];
  form.fold_length = std::min(reach / folds, form.r * form.per_length);
  form.folds_reach = folds * form.fold_length;
}

// `to_view` takes the bone's axes at its start into view space.
void Sculptor::bend(const Values& values, const glm::dmat3& to_view, Solid& solid,
                    Form& form) noexcept {
  form.ribs = {};
  if (!Spine::is_bent(values, form.bone) || solid.length == 0) return;
  const std::span<Rib> ribs = ribs_.append(Spine::cells + 1);
  lay_ribs(Spine(values, form.bone), to_view, solid, ribs);
  form.ribs = ribs;
}

void Sculptor::bound_cells(Solid& solid, Form& form, float girth, const Lens& lens) noexcept {
  if (form.ribs.empty()) return solid.bound(girth, lens);
  const std::span<Box> boxes = boxes_.append(Spine::cells / Form::cells_in_box);
  Box whole{solid.start, solid.start};
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const std::span<const Rib> ribs =
        form.ribs.subspan(i * Form::cells_in_box, Form::cells_in_box + 1);
    Box part{ribs[0].centre, ribs[0].centre};
    for (const Rib& rib : ribs) {
      const glm::vec3 reach = girth * glm::sqrt(rib.u * rib.u + rib.v * rib.v);
      include(part, {rib.centre - reach, rib.centre + reach});
    }
    boxes[i] = on_screen(part, lens);
    include(whole, part);
  }
  form.boxes = boxes;
  solid.bound(whole, lens);
}

void Sculptor::hang_sheet(const Values& values, std::size_t sheet, const Tableau& tableau,
                          float back) noexcept {
  const std::size_t bone = carriers_[sheet];
  const Lens& lens = tableau.lens();
  Solid& solid = sheets_[sheet] = tableau.solids()[bone];
  Form& form = sheet_forms_[sheet] = forms_[bone];
  if (!solid.exists) return;
  solid.form = &form;
  solid.shaped = form.is_sheet = true;
  solid.concave = solid.folds_over = false;
  solid.widest = 0;
  form.is_backdrop = values[param_id("bone.*.backdrop", bone)] != 0;

  // Artwork is as long as its bone, so it must be narrowed by more than skin is.
  if (const float stretch = values[param_id("bone.*.stretch", bone)]; stretch != 1) {
    form.wide /= stretch * std::sqrt(stretch);
    form.deep /= stretch * std::sqrt(stretch);
  }
  if (const auto& lines = rig_.artwork()[bone].lines; lines && !lines->binds.empty()) {
    form.wide = form.deep = 1;
    form.wring = 0;
    form.ribs = {};
  }

  if (form.is_backdrop) {
    const BoneEnd& start = tableau.posed()[bone].start;
    const glm::mat3 axes = start.axes;
    solid.start = start.position;
    solid.u = axes[0];
    solid.d = axes[1];
    solid.v = axes[2];
    solid.own_u = {1, 0};
    solid.length = static_cast<float>(stretched_length(values, bone));
    form.per_length = 1 / std::max(solid.length, 1e-6F);
    form.turn = 0;
    bend(values, start.axes, solid, form);
    flatten(solid, ribs_.from(ribs_.size() - form.ribs.size()), lens, back);
  }

  const ArtLayout layout(rig_, bone, solid.length);
  const float girth = glm::length(glm::vec2(form.wide, form.deep) * layout.half_breadth());
  bound_cells(solid, form, girth * (form.is_backdrop ? 1 / lens.magnification(back) : 1), lens);
  solid.clipped = true;  // a raster runs on past its sides, and art may be longer than its bone
  if (form.is_backdrop) solid.scale = 1;
  if (const auto& lines = rig_.artwork()[bone].lines; lines && lines->deforms())
    solid.box = {{-1, -1, -1e4F}, {1, 1, 1e4F}};  // it may be anywhere
}

// Draws the cones in to the filtered picture, which spares most rays a march. If it then strays
// from them by less than the beam's width, they alone do the hiding.
void Sculptor::fit_cones(Tableau& tableau, std::size_t bone) noexcept {
  constexpr float unseen = 0.007F;
  Solid& solid = tableau.solids()[bone];
  Form& form = forms_[bone];
  const float low = 1 - form.relief * (1 - form.thickness.darkest);
  const float high = 1 - form.relief * (1 - form.thickness.lightest);
  classify(solid, form, 0);
  const bool is_faint = !solid.shaped && (high - low) / 2 * solid.widest < unseen;
  const float share = std::max(is_faint ? (low + high) / 2 : high, 1e-3F);
  if (!is_faint) classify(solid, form, std::max((high - low) / share, 1e-6F));

  form.at_black = (1 - form.relief) / share;
  form.by_grey = form.relief / share;
  form.r *= share;
  solid.widest *= share;
  tableau.set_radius(bone, form.r);
}

void Sculptor::filter(Tableau& tableau, float spacing, float stride) noexcept {
  constexpr float sharpness = 1.25F;  // texels for each line or sample: the filters overlap
  constexpr float lines_in_fold = 3;
  for (std::size_t bone = 0; bone < forms_.size(); ++bone) {
    const Solid& solid = tableau.solids()[bone];
    if (!solid.exists) continue;
    Form& form = forms_[bone];
    const Artwork& artwork = rig_.artwork()[bone];
    // However thin the bone, a line has a few samples.
    const float round = sharpness * std::max(two_pi * solid.widest / stride, 10.0F);
    const float along = sharpness * solid.length / spacing;
    if (artwork.thickness) form.thickness = artwork.thickness->level(round, along);
    if (form.relief > 0) fit_cones(tableau, bone);
    if (artwork.paint) form.paint = artwork.paint->level(round, along);
    form.fold_length = std::max(form.fold_length, lines_in_fold * spacing * form.per_length);

    const float thinnest =
        solid.widest * std::min(form.wide, form.deep) / std::max(form.wide, form.deep);
    form.grain = std::max(std::min(0.4F * thinnest, form.is_rough() ? 1.5F * spacing : 1), 1e-4F);
  }
}

}  // namespace animac
