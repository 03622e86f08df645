#include "core/beam/planner.hpp"

#include <hwy/cache_control.h>

#include "core/beam/art/layout.hpp"
#include "core/beam/exposure.hpp"
#include "core/beam/shade/shading.hpp"
#include "core/beam/spacing.hpp"
#include "core/beam/sparse_rays.hpp"
#include "core/beam/speed/painted_skin.hpp"
#include "core/beam/tour/tour.hpp"
#include "core/beam/wire.hpp"

namespace animac {
namespace {

void prefetch(const Solid& solid) noexcept {
  constexpr std::size_t cache_line = 64;
  for (std::size_t i = 0; i < sizeof(Solid); i += cache_line)
    hwy::Prefetch(reinterpret_cast<const char*>(&solid) + i);
}

// Whether a bone is drawn as a helix, with Z to hide it.
bool is_helix(const Solid& solid, const DrawStyle& style, float spacing) noexcept {
  return style.has_fixed_spin() || (style.spin && style.can_blank && !is_wire(solid, spacing));
}

}  // namespace

Planner::Planner(const Rig& rig, std::size_t max_samples, bool can_blank)
    : rig_(rig),
      written_order_(written_order(rig)),
      scene_(rig),
      surface_builder_(rig, scene_.profiles()),
      budget_(rig),
      chosen_meshes_(MeshDrawer::choose(rig)),
      opaque_rasters_(rig),
      sheet_drawer_(rig, can_blank),
      triangles_(MeshDrawer::max_packs(chosen_meshes_) + opaque_rasters_.max_packs()),
      // A stroke for every sample is well past the point where more would show.
      max_strokes_(max_samples + 4 * rig.bones().size() + scene_.facet_count() +
                   (chosen_meshes_.empty() ? 0 : MeshDrawer::max_edges)),
      order_(rig, scene_, max_strokes_),
      sketch_(rig, order_.parts(), max_samples),
      visibility_(scene_, max_samples, &triangles_),
      meshes_(chosen_meshes_.empty() ? nullptr
                                     : std::make_unique<MeshDrawer>(rig, chosen_meshes_, scene_,
                                                                    triangles_, visibility_)),
      hatch_(max_samples),
      scanner_(can_blank ? 0 : max_samples),
      spinner_(scene_, can_blank ? max_strokes_ : 0),
      pen_(scene_, visibility_, max_samples),
      tour_(can_blank ? nullptr : std::make_unique<tour::Tour>(scene_, order_, max_strokes_)),
      drawing_(max_strokes_) {}

Planner::~Planner() = default;

const Drawing* Planner::plan(const Values& values, const DrawStyle& style, float frame_samples,
                             const LiveInputs& live) noexcept {
  if (style.brightness == 0) return nullptr;
  drawing_.clear();
  drawing_.is_shaded =
      Shading::is_on(values) || !rig_.modulators().empty() || surface_builder_.is_needed(values);
  drawing_.is_painted = style.is_painted;
  scene_.set(values, style.yield);
  visibility_.set_yield(style.yield);
  pen_.set_yield(style.yield);
  if (drawing_.is_shaded) surface_builder_.shape(values, scene_, style.yield);
  if (style.hide == Hide::all || !style.can_blank) scene_.index(style.yield);

  budget_.allocate(values, frame_samples);
  const float spacing = drawing_.spacing =
      std::max(line_spacing(scene_.solids(), style, budget_.for_rings()),
               least_spacing(scene_.solids(), style, budget_.for_rings()));
  if (drawing_.is_shaded) {
    stride_ = sample_stride(scene_.solids(), spacing, budget_.for_rings());
    surface_builder_.filter(scene_, spacing / sharpening(style), stride_ / sharpening(style),
                            style.yield);
  }
  if (style.hide == Hide::all) scene_.prepare_rays(style.yield);
  if (style.hide == Hide::all) visibility_.build_shadow_volumes(style.yield);
  gather_triangles(values, style);

  style.yield();
  order_.update(style.yield);
  const bool is_sketch = sketch_.suits(style, frame_samples / picture_share_);
  drawing_.has_hops = is_sketch || !style.can_blank;
  if (is_sketch) {
    sketch_.draw(scene_, style, budget_.for_skin(), drawing_);
  } else {
    draw_bones(style, spacing);
  }
  if (meshes_) meshes_->draw(values, style, budget_, frame_samples, drawing_);
  if (style.tours() && !is_sketch && !drawing_.chains.empty()) tour_->join(drawing_, style.yield);
  const std::size_t in_order = style.tours() ? drawing_.chains.size() : 0;
  // Artwork brings its own route.
  for (std::size_t i = 0; i < surface_builder_.sheets().size(); ++i) {
    if (meshes_ && meshes_->draws(i)) continue;
    sheet_drawer_.draw(surface_builder_.sheets()[i], surface_builder_.sheet_surface(i),
                       budget_.for_sheet(i), style, {values, scene_, live}, pen_, drawing_);
  }
  if (drawing_.chains.empty()) return nullptr;

  if (!style.written_order && !is_sketch)
    order_.arrange(drawing_.chains.from(in_order), style.yield);
  style.yield();
  aim_jumps(drawing_, style.yield);
  pace_jumps(drawing_, scene_.lens(), style, is_sketch, frame_samples);
  if (!expose(drawing_, style, frame_samples)) return nullptr;

  if (style.has_fixed_spin()) {
    Spinner::apply_fixed_spin(drawing_, style, frame_samples);
    aim_jumps(drawing_, style.yield);
  }
  if (style.spin && style.can_blank) light_helices(style);
  style.yield();
  return &drawing_;
}

void Planner::light_helices(const DrawStyle& style) noexcept {
  PacedYield yield(style.yield);
  for (Chain& chain : drawing_.chains) {
    if (chain.stroke_kind == StrokeKind::skin && is_helix(*chain.solid, style, drawing_.spacing))
      spinner_.light(chain, visibility_, style, drawing_);
    yield.after(style.hide == Hide::all ? 1000 : 20 + 2 * chain.size());
  }
}

void Planner::gather_triangles(const Values& values, const DrawStyle& style) noexcept {
  if (!meshes_ || !meshes_->is_posed_for(values, style.yield)) {
    triangles_.start(style.yield);
    triangles_.clear();
    if (meshes_) meshes_->place(values, style, surface_builder_.sheets());
    opaque_rasters_.add_to(triangles_, values, surface_builder_.sheets(), scene_.lens());
    triangles_.finish();
    if (meshes_) meshes_->find_contours(values, style);
  }
  triangles_.start(style.yield);
}

void Planner::draw_bones(const DrawStyle& style, float spacing) noexcept {
  const bool is_as_written = style.written_order || style.tours();
  const std::span<const Visit> visits = is_as_written ? written_order_ : order_.parts().visits();
  for (std::size_t i = 0; i < visits.size(); ++i) {
    // Thousands of bones do not fit the cache, and come in no order that it could guess.
    const std::size_t coming = visits[std::min(i + 2, visits.size() - 1)].bone;
    prefetch(scene_.solids()[coming]);
    hwy::Prefetch(&rig_.artwork()[coming]);
    const auto [bone, backward] = visits[i];
    const std::size_t first = drawing_.chains.size();
    draw_bone(bone, style, spacing);
    if (backward) reverse(drawing_.chains.from(first));
    style.yield();
  }
}

void Planner::draw_bone(std::size_t bone, const DrawStyle& style, float spacing) noexcept {
  const Solid& solid = scene_.solids()[bone];
  // With a fixed spin, a bone gets its time whether it is visible or not.
  if (style.has_fixed_spin() ? !solid.exists : !solid.on_screen() || solid.brightness == 0) return;
  const bool is_bare = solid.widest < thinnest_skin;
  if (is_bare && carries(rig_.artwork()[bone])) return;

  // With no skin to space, a thin bone can have an outline too.
  const bool is_line = style.skin > 0 ? is_wire(solid, spacing) : is_bare;
  if (style.skin > 0 && is_helix(solid, style, spacing)) {
    spinner_.add_helix(solid, style, spacing, drawing_);
  } else if (is_line) {
    draw_line(solid, style);
  } else if (style.skin > 0 && is_thin(solid, style, spacing)) {
    outliner_.draw_thin(solid, scene_.lens(), style, pen_, drawing_);
  } else if (style.skin > 0) {
    hatch_.cover(solid, scene_.lens(), visibility_, style, spacing);
    scanner_.scan(hatch_, solid, spacing, style_of_rows(style, solid, stride_), drawing_);
  }
  if (style.outline > 0 && !is_line) outliner_.draw(solid, scene_.lens(), style, pen_, drawing_);
}

void Planner::draw_line(const Solid& solid, const DrawStyle& style) noexcept {
  if (!solid.shaped) {
    const bool only_solids_hide =
        style.hide == Hide::all && !triangles_.may_hide(solid.box, scene_.lens());
    const Speck speck =
        only_solids_hide ? judge_speck(solid, scene_, budget_.for_skin()) : Speck::no;
    if (speck == Speck::hidden) return;
    DrawStyle own = style;
    if (speck == Speck::visible) own.hide = Hide::back;
    return draw_wire(solid, scene_.lens(), visibility_, own,
                     scene_.total_length() / budget_.for_skin(), drawing_);
  }
  pen_.start(solid);
  pen_.move_to({{0, 0}, 0});
  pen_.line_to({{solid.length, 0}, 0});
  pen_.finish(StrokeKind::wire, std::max(wire_width, 2 * solid.widest * solid.scale), style.hide,
              style.tours(), drawing_);
}

}  // namespace animac
