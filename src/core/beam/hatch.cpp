#include "core/beam/hatch.hpp"

#include "core/beam/hot.hpp"

namespace animac {
namespace {

// Walks along a run of facets, never backward.
class OutlineWalk {
 public:
  explicit OutlineWalk(std::span<const Facet> facets) noexcept
      : facet_(facets.data()), last_(&facets.back()) {}

  ProfilePoint go_to(float distance) noexcept {
    while (distance - passed_ > facet_->length && facet_ != last_) passed_ += (facet_++)->length;
    return facet_->at(distance - passed_);
  }
  const Facet& facet() const noexcept { return *facet_; }
  float facet_end() const noexcept { return passed_ + facet_->length; }

 private:
  const Facet* facet_;
  const Facet* last_;
  float passed_ = 0;
};

template <bool IsShaped>
struct RingCutter {
  const Solid& solid;
  const Lens& lens;
  float spacing;
  const DrawStyle& style;
  BoundedVector<Ring>& rings;

  Facing facing_of(ProfilePoint profile_point, const Facet& facet) const noexcept {
    if (style.spin) return Facing::see_through();
    const Facing facing = IsShaped ? Facing::of_shaped(profile_point, facet.heading, solid, lens)
                                   : Facing::of_plain(facet, solid, lens);
    return style.can_blank ? facing : facing.trimmed_when_edge_on();
  }

  // Cuts a cap or the side into rings. The first is `first_width` wide and the last takes the
  // remainder, so as a bone grows a new ring starts at zero width. Returns the row after the last.
  int cut(std::span<const Facet> facets, float length, int first_row,
          float first_width) const noexcept {
    const float sliver = 1e-3F * spacing;  // what rounding may leave over
    const auto most = static_cast<int>(rings.room());
    OutlineWalk walk(facets);
    ProfilePoint near_edge = walk.go_to(0);
    float from = 0;
    int done = 0;
    while (from < length - sliver && done < most) {
      const auto end_of = [&](int ring) {
        return first_width + static_cast<float>(ring) * spacing;
      };
      const float width = std::min(end_of(done), length) - from;
      const ProfilePoint middle = walk.go_to(from + width / 2);
      const Facet& facet = walk.facet();
      const Facing facing = facing_of(middle, facet);

      int count = 1;
      if (!IsShaped && width > spacing - sliver) {
        // As many more whole rings as have their middles on this facet.
        const float room = std::min(walk.facet_end() + spacing / 2, length) - end_of(done);
        count += static_cast<int>(std::clamp(room / spacing, 0.0F, static_cast<float>(most)));
      }
      from = std::min(end_of(done + count - 1), length);
      const ProfilePoint far_edge = walk.go_to(from);
      if (facing.half_arc > 0) {
        rings.push_back({near_edge, middle, far_edge, facet.heading * spacing, count,
                         first_row + done, width, facing});
      }
      near_edge = far_edge;
      done += count;
    }
    return first_row + done;
  }

  void cut_all() const noexcept {
    // Caps are measured from the rim, so that their odd ring is the speck at the centre.
    const float first_width = style.between_lines ? spacing / 2 : spacing;
    const float base = solid.facets.front().length;
    const float base_rows = std::max(std::ceil((base - first_width) / spacing), 0.0F);
    const float speck = base_rows > 0 ? base - first_width - (base_rows - 1) * spacing : base;
    cut(solid.facets.first(1), base, -1 - static_cast<int>(base_rows), speck);
    const int rows = cut(solid.side(), solid.side_length, 0, first_width);
    cut(solid.facets.last(1), solid.facets.back().length, rows, first_width);
  }
};

float overlap(const Line& a, const Line& b) noexcept {
  if (a.whole() || b.whole()) return std::min(a.to - a.from, b.to - b.from);
  const float shift = alongside(a, b);
  return std::min(a.to, b.to + shift) - std::max(a.from, b.from + shift);
}

// The index of the line among `others` that overlaps `line` most, or their count if none does.
std::size_t best_match(const Line& line, std::span<const Line> others) noexcept {
  if (others.size() == 1) return overlap(line, others[0]) > 0 ? 0 : 1;
  std::size_t best = others.size();
  float most = 0;
  for (std::size_t i = 0; i < others.size(); ++i) {
    if (const float shared = overlap(line, others[i]); shared > most) {
      most = shared;
      best = i;
    }
  }
  return best;
}

}  // namespace

Hatch::Hatch(std::size_t max_rings)
    : runs_(max_rings),
      rings_(max_rings),
      arcs_(max_rings),
      arc_rows_(max_rings),
      lines_(max_rings) {}

ANIMAC_HOT void Hatch::cover(const Solid& solid, const Lens& lens, Visibility& visibility,
                             const DrawStyle& style, float spacing) noexcept {
  const bool obstructed = visibility.select_solid(solid, style.spin ? Hide::none : style.hide,
                                                  Visibility::SelfOcclusion::faced);
  rings_.clear();
  runs_.clear();
  BoundedVector<Ring>& cut = obstructed || style.tours() ? runs_ : rings_;
  solid.shaped ? RingCutter<true>{solid, lens, spacing, style, cut}.cut_all()
               : RingCutter<false>{solid, lens, spacing, style, cut}.cut_all();

  lines_.clear();
  if (obstructed) {
    keep_visible(probe_rings(visibility), style.tours());
    return link_patches();
  }
  for (const Ring& run : runs_) {
    for (int i = 0; i < run.count; ++i) rings_.push_back(run.part(i, 1));
  }
  keep_all();
}

void Hatch::keep_all() noexcept {
  for (std::uint32_t i = 0; i < rings_.size(); ++i) {
    const Facing& facing = rings_[i].facing;
    const bool continues = i > 0 && rings_[i - 1].leads_to(rings_[i]);
    if (continues) lines_.back().next = static_cast<std::int32_t>(i);
    lines_.push_back({i, facing.centre - facing.half_arc, facing.centre + facing.half_arc,
                      facing.breadth, Line::none, continues});
  }
}

// Only the rings that something may hide are probed.
std::span<const VisibleSpan> Hatch::probe_rings(Visibility& visibility) noexcept {
  arcs_.clear();
  arc_rows_.clear();
  for (const Ring& run : runs_) {
    const Extent risk = visibility.occludable({run.middle.along, run.last_middle().along});
    if (risk.empty()) continue;
    int first = 0;
    int end = run.count;
    if (run.count > 1 && run.step.along > 0) {
      const auto rings_before = [&](float along) {
        const float rings = std::ceil((along - run.middle.along) / run.step.along);
        return static_cast<int>(std::clamp(rings, 0.0F, static_cast<float>(run.count)));
      };
      first = rings_before(risk.from);
      end = std::max(rings_before(risk.to), first + 1);
    }
    const Facing& facing = run.facing;
    for (end = std::min(end, run.count); first < end; first += Arc::max_copies) {
      const ProfilePoint middle = run.middle + run.step * static_cast<float>(first);
      arcs_.push_back({middle, middle, facing.centre - facing.half_arc,
                       facing.centre + facing.half_arc, run.step,
                       std::min(end - first, Arc::max_copies) - 1});
      arc_rows_.push_back(run.row + first);
    }
  }
  return visibility.visible_spans(arcs_);
}

void Hatch::keep_visible(std::span<const VisibleSpan> visible_spans, bool singly) noexcept {
  std::uint32_t arc = 0;
  for (const Ring& run : runs_) {
    // The fully visible rings that have yet to be added.
    int from = 0;
    int to = 0;
    const auto add_clear = [&](int first, int end) {
      if (first != to) keep_clear(run, std::exchange(from, first), to, singly);
      to = end;
    };
    int probed_to = 0;
    for (; arc < arcs_.size() && arc_rows_[arc] < run.row + run.count; ++arc) {
      const int first = arc_rows_[arc] - run.row;
      add_clear(std::exchange(probed_to, first + arcs_[arc].repeats + 1), first);
      for (std::size_t count = 1; !visible_spans.empty() && visible_spans[0].arc == arc;
           count = 1) {
        const VisibleSpan& visible = visible_spans[0];
        const int ring = first + visible.copy;
        if (visible.to - visible.from == 1) {
          add_clear(ring, ring + visible.repeats + 1);
        } else {
          while (count < visible_spans.size() && visible_spans[count].copy == visible.copy &&
                 visible_spans[count].arc == arc)
            ++count;
          add_clear(ring + 1, ring + 1);
          keep_spans(run.part(ring, 1), visible_spans.first(count));
        }
        visible_spans = visible_spans.subspan(count);
      }
    }
    add_clear(probed_to, run.count);
    keep_clear(run, from, to, singly);
  }
}

// These stay one entry, unless they are so short that each has a shape of its own.
void Hatch::keep_clear(const Ring& run, int first, int end, bool singly) noexcept {
  if (first == end) return;
  const Facing& facing = run.facing;
  const float least_radius = std::min(run.middle.radius, run.last_middle().radius);
  const bool is_short = facing.half_arc < pi && facing.half_arc * least_radius < run.width;
  const int at_once = singly || is_short ? 1 : end - first;
  for (; first < end && rings_.room() > 0; first += at_once) {
    lines_.push_back({static_cast<std::uint32_t>(rings_.size()), facing.centre - facing.half_arc,
                      facing.centre + facing.half_arc, facing.breadth, Line::none, false});
    rings_.push_back(run.part(first, at_once));
  }
}

void Hatch::keep_spans(const Ring& ring, std::span<const VisibleSpan> visible_spans) noexcept {
  if (rings_.room() == 0 || lines_.room() < visible_spans.size()) return;
  const auto index = static_cast<std::uint32_t>(rings_.size());
  rings_.push_back(ring);
  const Facing& facing = ring.facing;
  Line* const first = lines_.end();
  for (const VisibleSpan& visible : visible_spans) {
    const float from = facing.half_arc * (2 * visible.from - 1);
    const float to = facing.half_arc * (2 * visible.to - 1);
    const float breadth = facing.breadth_between(from, to);
    if (to == pi && visible_spans[0].from == 0 && first != lines_.end()) {
      first->from = facing.centre + from - two_pi;  // one line, across the back of the ring
      first->breadth += breadth;
    } else {
      lines_.push_back(
          {index, facing.centre + from, facing.centre + to, breadth, Line::none, false});
    }
  }
}

// Where a patch forks, it follows the wider branch and the other starts a new one.
void Hatch::link_patches() noexcept {
  std::span<Line> before;
  for (std::size_t first = 0, end = 0; first < lines_.size(); first = end) {
    const std::uint32_t ring = lines_[first].ring;
    while (end < lines_.size() && lines_[end].ring == ring) ++end;
    const std::span<Line> here(&lines_[first], end - first);
    if (!before.empty() && rings_[before.front().ring].leads_to(rings_[ring])) {
      for (std::size_t i = 0; i < before.size(); ++i) {
        const std::size_t match = best_match(before[i], here);
        if (match == here.size()) continue;
        if (before.size() > 1 && best_match(here[match], before) != i) continue;
        before[i].next = static_cast<std::int32_t>(first + match);
        here[match].continues = true;
      }
    }
    before = here;
  }
}

}  // namespace animac
