#include "core/beam/hatch.hpp"

#include "core/base/hot.hpp"
#include "core/base/paced_yield.hpp"

namespace animac {

void Hatch::cover(const Solid& solid, const Lens& lens, Visibility& visibility,
                  const DrawStyle& style, float spacing) noexcept {
  rings_.cut(solid, lens, style, spacing);
  lines_.clear();
  if (visibility.select_solid(solid, style.spin ? Hide::none : style.hide,
                              Visibility::SelfOcclusion::faced)) {
    keep_visible(visibility.ring_spans(rings_), style.yield);
  } else {
    keep_all();
  }
}

void Hatch::keep_all() noexcept {
  const auto faces_away = [](float half_arc) { return !(half_arc > 0); };
  const float* const arcs = rings_.half_arc;
  const float* const end = arcs + rings_.size();
  for (const float* at = arcs; (at = std::find_if_not(at, end, faces_away)) != end;) {
    const auto first = static_cast<std::uint32_t>(at - arcs);
    at = std::find_if(at, end, faces_away);
    const auto last = static_cast<std::uint32_t>(at - arcs - 1);
    lines_.push_back({first, last, rings_.from[last], rings_.to[last]});
  }
}

ANIMAC_HOT void Hatch::keep_visible(std::span<const VisibleSpan> spans, Yield yield) noexcept {
  PacedYield paced(yield);
  std::span<Line> before;
  for (auto span = spans.begin(); span != spans.end();) {
    const std::uint32_t ring = span->arc;
    const std::uint32_t last = ring + span->repeats;
    const bool may_close = span->from == 0 && rings_.half_arc[ring] == pi;
    const auto angle_at = [&](float share) {
      return rings_.centre[ring] + rings_.half_arc[ring] * (2 * share - 1);
    };
    Line* const first = lines_.end();
    do {
      if (may_close && span->to == 1 && first != lines_.end()) {
        first->from = angle_at(span->from) - two_pi;  // one line, across the back of the ring
      } else {
        lines_.push_back({ring, last, angle_at(span->from), angle_at(span->to)});
      }
      ++span;
    } while (span != spans.end() && span->arc == ring);

    const std::span<Line> here(first, lines_.end());
    if (here.empty()) return;
    if (!before.empty() && before.front().last + 1 == ring) link(before, here);
    if (last != ring) {
      first->from = rings_.from[last];
      first->to = rings_.to[last];
    }
    before = here;
    paced.after(10 * here.size() * here.size());
  }
}

float Hatch::overlap(const Line& a, const Line& b) noexcept {
  if (std::max(a.to - a.from, b.to - b.from) > whole_turn)
    return std::min(a.to - a.from, b.to - b.from);
  const float apart = (a.from + a.to - b.from - b.to) / 2;
  const float shift = apart > pi ? two_pi : apart < -pi ? -two_pi : 0;
  return std::min(a.to, b.to + shift) - std::max(a.from, b.from + shift);
}

// The one that overlaps `line` most, or null if none does.
Hatch::Line* Hatch::best_match(const Line& line, std::span<Line> others) noexcept {
  Line* best = nullptr;
  float most = 0;
  for (Line& other : others) {
    if (const float shared = overlap(line, other); shared > most) {
      most = shared;
      best = &other;
    }
  }
  return best;
}

// Where a patch forks, it follows the wider branch and the other starts a new one.
void Hatch::link(std::span<Line> before, std::span<Line> after) noexcept {
  const auto join = [](Line& line, Line& next) {
    line.next = &next;
    next.continues = true;
  };
  if (before.size() + after.size() == 2 && before[0].from < after[0].to &&
      after[0].from < before[0].to)
    return join(before[0], after[0]);
  for (Line& line : before) {
    Line* const match = best_match(line, after);
    if (match != nullptr && (before.size() == 1 || best_match(*match, before) == &line))
      join(line, *match);
  }
}

}  // namespace animac
