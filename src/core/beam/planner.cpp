#include "core/beam/planner.hpp"

#include "core/beam/art/layout.hpp"
#include "core/beam/art/sheet.hpp"
#include "core/beam/exposure.hpp"
#include "core/beam/shade/shading.hpp"
#include "core/beam/spacing.hpp"
#include "core/beam/wire.hpp"

namespace animac {
namespace {

// Whether a bone is drawn as a helix, with Z to hide it.
bool is_wound(const Solid& solid, const Style& style, float spacing) noexcept {
  return style.clockwork() || (style.spin && style.can_blank && !is_wire(solid, spacing));
}

}  // namespace

Planner::Planner(const Rig& rig, std::size_t most_samples, bool can_blank)
    : rig_(rig),
      written_order_(written_order(rig)),
      limb_order_(limb_order(rig)),
      tableau_(rig),
      sculptor_(rig, tableau_.profiles()),
      budget_(rig),
      // A stroke for every sample is well past the point where more would show.
      most_strokes_(most_samples + 4 * rig.bones().size() + tableau_.facet_count()),
      sight_(tableau_, most_samples),
      hatch_(most_samples),
      scanner_(most_samples),
      spinner_(tableau_, can_blank ? most_strokes_ : 0),
      pen_(tableau_, sight_, most_samples),
      tour_(tableau_, can_blank ? 0 : most_strokes_),
      drawing_(most_strokes_) {}

const Drawing* Planner::plan(const Values& values, const Style& style, float frame_samples,
                             const Live& live) noexcept {
  if (style.brightness == 0) return nullptr;
  drawing_.clear();
  drawing_.is_dressed =
      Shading::is_on(values) || !rig_.modulators().empty() || sculptor_.has_work(values);
  tableau_.set(values);
  if (drawing_.is_dressed) sculptor_.shape(values, tableau_);
  if (style.hide == Hide::all || !style.can_blank) tableau_.index();

  budget_.share_out(values, frame_samples);
  const float spacing = drawing_.spacing =
      line_spacing(tableau_.solids(), style, budget_.for_skin());
  if (drawing_.is_dressed)
    sculptor_.filter(tableau_, spacing,
                     sample_stride(tableau_.solids(), spacing, budget_.for_skin()));
  if (style.hide == Hide::all) sight_.cast_shadows();

  for (const auto [bone, backward] : style.written_order ? written_order_ : limb_order_) {
    const std::size_t first = drawing_.chains.size();
    draw_bone(bone, style, spacing);
    if (backward && !style.tours()) reverse(drawing_.chains.from(first));
  }
  if (style.tours() && !drawing_.chains.empty()) tour_.join(drawing_);
  // Artwork brings its own route.
  for (std::size_t i = 0; i < sculptor_.sheets().size(); ++i) {
    draw_sheet(rig_, sculptor_.sheets()[i], sculptor_.sheet_form(i), budget_.for_sheet(i), style,
               {values, tableau_, live}, pen_, drawing_);
  }
  if (drawing_.chains.empty()) return nullptr;

  aim_jumps(drawing_);
  pace_jumps(drawing_.chains, tableau_.lens(), style);
  if (!expose(drawing_, style, frame_samples)) return nullptr;

  if (style.clockwork()) {
    Spinner::turn_by_clock(drawing_, style, frame_samples);
    aim_jumps(drawing_);
  }
  for (const Chain& chain : drawing_.chains) {
    if (chain.ink == Ink::skin && is_wound(*chain.solid, style, spacing))
      spinner_.light(chain, sight_, style.hide, drawing_);
  }
  return &drawing_;
}

void Planner::draw_bone(std::size_t bone, const Style& style, float spacing) noexcept {
  const Solid& solid = tableau_.solids()[bone];
  // By the clock a bone has its time whether it shows or not.
  if (style.clockwork() ? !solid.exists : !solid.on_screen() || solid.brightness == 0) return;
  const bool is_bare = solid.widest < thinnest_skin;
  if (is_bare && carries(rig_.artwork()[bone])) return;

  // With no skin to space, a thin bone can have an outline too.
  const bool is_line = style.skin > 0 ? is_wire(solid, spacing) : is_bare;
  if (style.skin > 0 && is_wound(solid, style, spacing)) {
    spinner_.wind(solid, style, spacing, drawing_);
  } else if (is_line) {
    draw_line(solid, style);
  } else if (style.skin > 0) {
    hatch_.cover(solid, tableau_.lens(), sight_, style, spacing);
    scanner_.scan(hatch_, solid, spacing, style, drawing_);
  }
  if (style.outline > 0 && !is_line) outliner_.draw(solid, tableau_.lens(), style, pen_, drawing_);
}

void Planner::draw_line(const Solid& solid, const Style& style) noexcept {
  if (!solid.shaped) return draw_wire(solid, tableau_.lens(), sight_, style, drawing_);
  pen_.start(solid);
  pen_.move_to({{0, 0}, 0});
  pen_.line_to({{solid.length, 0}, 0});
  pen_.finish(Ink::wire, std::max(wire_width, 2 * solid.widest * solid.scale), style.hide,
              style.tours(), drawing_);
}

}  // namespace animac
