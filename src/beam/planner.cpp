#include "beam/planner.hpp"

#include "beam/exposure.hpp"
#include "beam/spacing.hpp"
#include "beam/wire.hpp"

namespace animac {
namespace {

// Z changes this far inside the lit stroke, as a share of a jump's wait, so that it is dark before
// the beam moves.
constexpr float inset_per_wait = 0.75F;

// Whether a bone is drawn as a helix, with Z to hide it.
bool is_wound(const Solid& solid, const Style& style, float spacing) noexcept {
  return style.clockwork() || (style.spin && style.can_blank && !is_wire(solid, spacing));
}

void drop_last_jump(Strokes& strokes) noexcept {
  if (!strokes.empty() && strokes.back().kind == Stroke::Kind::jump) strokes.pop_back();
}

}  // namespace

Planner::Planner(const Rig& rig, std::size_t most_samples, bool can_blank)
    : can_blank_(can_blank),
      written_order_(written_order(rig)),
      limb_order_(limb_order(rig)),
      scene_(rig),
      // A stroke for every sample is well past the point where more would show.
      most_strokes_(most_samples + 4 * rig.bones().size() + scene_.facet_count()),
      sight_(scene_, most_samples),
      hatch_(most_samples),
      scanner_(most_samples),
      spinner_(scene_, can_blank ? most_strokes_ : 0),
      tour_(scene_, can_blank ? 0 : most_strokes_),
      loops_(can_blank ? 0 : most_strokes_),
      route_(can_blank ? most_strokes_ : 2 * most_strokes_),
      blanker_(most_strokes_) {}

bool Planner::plan(const Values& values, const FrameTiming& timing) noexcept {
  const Style style(values, timing, can_blank_);
  if (style.brightness == 0) return false;
  scene_.set(values);
  const float spacing = line_spacing(scene_.solids(), style, timing.length);

  Strokes& drawn = style.tours() ? loops_ : route_;
  draw_bones(style, spacing, drawn);
  if (drawn.empty()) return false;
  if (style.tours()) tour_.join(loops_, route_);

  aim_jumps(route_, scene_, style);
  if (!expose(route_, style, timing.length)) return false;
  if (style.clockwork()) {
    spinner_.turn_by_clock(route_, style, timing.length);
    aim_jumps(route_, scene_, style);
  }
  light(style, spacing, timing.length);
  return true;
}

void Planner::draw_bones(const Style& style, float spacing, Strokes& strokes) noexcept {
  strokes.clear();
  for (const auto [bone, backward] : style.written_order ? written_order_ : limb_order_) {
    const Solid& solid = scene_.solids()[bone];
    // By the clock a bone has its time whether it shows or not.
    if (style.clockwork() ? !solid.exists : !solid.on_screen() || solid.brightness == 0) continue;

    const std::size_t first = strokes.size();
    if (is_wound(solid, style, spacing)) {
      spinner_.wind(bone, style, spacing, strokes);
    } else if (is_wire(solid, spacing)) {
      draw_wire(scene_, bone, sight_, style, strokes);
    } else {
      hatch_.cover(scene_, bone, sight_, style, spacing);
      scanner_.scan(hatch_, solid, bone, spacing, style.tours(), strokes);
    }
    drop_last_jump(strokes);
    if (backward && !style.tours() && strokes.size() > first) reverse(strokes.from(first + 1));
  }
}

void Planner::light(const Style& style, float spacing, float frame_samples) noexcept {
  const std::span<const Stroke> strokes = route_;
  blanker_.start(can_blank_ ? strokes.front().level : 1);
  if (!can_blank_) return;

  const auto inset = [](const Stroke& jump) {
    return inset_per_wait * std::min(jump.hold * jump.duration, 1.0F);
  };
  for (std::size_t jump = 0, end = 1; jump < strokes.size(); jump = end++) {
    while (end < strokes.size() && strokes[end].kind == Stroke::Kind::skin) ++end;
    const std::span<const Stroke> chain = strokes.subspan(jump + 1, end - jump - 1);
    const Stroke& next_jump = strokes[end % strokes.size()];
    const float from = chain.front().start + inset(strokes[jump]);
    const float to = next_jump.start + (end == strokes.size() ? frame_samples : 0) - inset(next_jump);

    blanker_.allow(from, to);
    if (is_wound(scene_.solids()[chain.front().bone], style, spacing)) {
      spinner_.light(chain, sight_, style.hide, blanker_);
    } else {
      for (const Stroke& stroke : chain) blanker_.change(stroke.start, stroke.level);
    }
    blanker_.change(to, next_jump.level);
  }
}

}  // namespace animac
