#include "beam/planner.hpp"

#include "beam/exposure.hpp"
#include "beam/spacing.hpp"
#include "beam/wire.hpp"

namespace animac {
namespace {

// Whether a bone is drawn as a helix, with Z to hide it.
bool is_wound(const Solid& solid, const Style& style, float spacing) noexcept {
  return style.clockwork() || (style.spin && style.can_blank && !is_wire(solid, spacing));
}

}  // namespace

Planner::Planner(const Rig& rig, std::size_t most_samples, bool can_blank)
    : can_blank_(can_blank),
      written_order_(written_order(rig)),
      limb_order_(limb_order(rig)),
      tableau_(rig),
      // A stroke for every sample is well past the point where more would show.
      most_strokes_(most_samples + 4 * rig.bones().size() + tableau_.facet_count()),
      sight_(tableau_, most_samples),
      hatch_(most_samples),
      scanner_(most_samples),
      spinner_(tableau_, can_blank ? most_strokes_ : 0),
      tour_(tableau_, can_blank ? 0 : most_strokes_),
      drawing_(most_strokes_) {}

const Drawing* Planner::plan(const Values& values, const FrameTiming& timing) noexcept {
  const Style style(values, timing, can_blank_);
  if (style.brightness == 0) return nullptr;
  tableau_.set(values);
  if (style.hide == Hide::all || !can_blank_) tableau_.index();
  const float spacing = line_spacing(tableau_.solids(), style, timing.length);

  drawing_.clear();
  for (const auto [bone, backward] : style.written_order ? written_order_ : limb_order_) {
    const std::size_t first = drawing_.chains.size();
    draw_bone(tableau_.solids()[bone], style, spacing);
    if (backward && !style.tours()) reverse(drawing_.chains.from(first));
  }
  if (drawing_.chains.empty()) return nullptr;
  if (style.tours()) tour_.join(drawing_);

  aim_jumps(drawing_);
  pace_jumps(drawing_.chains, tableau_.lens(), style);
  if (!expose(drawing_, style, timing.length)) return nullptr;

  if (style.clockwork()) {
    Spinner::turn_by_clock(drawing_, style, timing.length);
    aim_jumps(drawing_);
  }
  for (const Chain& chain : drawing_.chains) {
    if (is_wound(*chain.solid, style, spacing)) spinner_.light(chain, sight_, style.hide, drawing_);
  }
  return &drawing_;
}

void Planner::draw_bone(const Solid& solid, const Style& style, float spacing) noexcept {
  // By the clock a bone has its time whether it shows or not.
  if (style.clockwork() ? !solid.exists : !solid.on_screen() || solid.brightness == 0) return;

  if (is_wound(solid, style, spacing)) {
    spinner_.wind(solid, style, spacing, drawing_);
  } else if (is_wire(solid, spacing)) {
    draw_wire(solid, tableau_.lens(), sight_, style, drawing_);
  } else {
    hatch_.cover(solid, tableau_.lens(), sight_, style, spacing);
    scanner_.scan(hatch_, solid, spacing, style, drawing_);
  }
}

}  // namespace animac
