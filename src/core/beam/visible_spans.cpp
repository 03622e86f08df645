// The half of Visibility that probes the selected bone.

#include <bit>

#include "core/base/hot.hpp"
#include "core/beam/ring_shadows.hpp"
#include "core/beam/rings.hpp"
#include "core/beam/skin/surface.hpp"
#include "core/beam/visibility.hpp"

namespace animac {
namespace {

constexpr float most_steps_along = 512;
static_assert(most_steps_round + most_steps_along + 3 <= Probes::capacity);

// Halvings of the gap between two probes. Five place an edge to a sixth of the spot's width.
// Marched rays are coarser than that, and get one fewer.
constexpr int halvings = 5;

// The first probe from `first` whose visibility equals `seen`, or else `end`.
int next_probe(const Probes& probes, bool seen, int first, int end) noexcept {
  for (; first < end; first = (first | 63) + 1) {
    const std::uint64_t word = probes.seen[first >> 6];
    if (const std::uint64_t found = (seen ? word : ~word) >> (first & 63); found != 0)
      return std::min(first + std::countr_zero(found), end);
  }
  return end;
}

// A gap or a visible span that is shorter than a step may be found in one frame and missed in the
// next, and would flicker. So it is dropped.
template <class StepsOn>
void drop_slivers(BoundedVector<VisibleSpan>& spans, StepsOn steps_on) noexcept {
  VisibleSpan* kept = spans.begin();
  for (const VisibleSpan& next : spans) {
    const auto is_sliver = [&](float share) { return share * steps_on(next.arc) < 1; };
    if (kept != spans.begin() && kept[-1].arc == next.arc && is_sliver(next.from - kept[-1].to)) {
      kept[-1].to = next.to;
    } else if (next.from * (1 - next.to) == 0 || !is_sliver(next.to - next.from)) {
      *kept++ = next;
    }
  }
  spans.truncate(static_cast<std::size_t>(kept - spans.begin()));
}

}  // namespace

ANIMAC_HOT std::span<const VisibleSpan> Visibility::visible_spans(
    std::span<const Arc> arcs) noexcept {
  visible_spans_.clear();
  for (std::size_t first = 0; first < arcs.size();) {
    first = survey(arcs, first);
    sharpen_edges();
  }
  drop_slivers(visible_spans_, [&](std::size_t arc) { return steps_on(arcs[arc]); });
  return visible_spans_;
}

ANIMAC_HOT std::span<const VisibleSpan> Visibility::ring_spans(Rings& rings) noexcept {
  visible_spans_.clear();
  if (only_cones_hide()) {
    subtract_shadows(rings, {*solid_, occluders_, ray_ends(scene_.lens()), probe_density_},
                     visible_spans_, probes_.yield);
  } else {
    survey_rings(rings);
  }
  drop_slivers(visible_spans_, [&](std::size_t i) {
    return steps_on({rings.middle(i), rings.middle(i), -rings.half_arc[i], rings.half_arc[i]});
  });
  return visible_spans_;
}

bool Visibility::only_cones_hide() const noexcept {
  return !solid_->shaped && !solid_->clipped && probes_.triangles == nullptr &&
         std::ranges::none_of(occluders_, [](const Occluder& each) { return each.solid->shaped; });
}

// Here a ray says only whether it is hidden, so the edges are bisected.
void Visibility::survey_rings(const Rings& rings) noexcept {
  for (std::uint32_t first = 0; first < rings.size(); first += sight_.rings) {
    probe_rings(probes_, rings, first, probe_density_, *solid_, occluders_, scene_.lens(), sight_);
    for (std::uint64_t left = sight_.facing; left != 0;) {
      const auto i = static_cast<std::uint32_t>(std::countr_zero(left));
      const auto clear = static_cast<std::uint32_t>(std::countr_one(sight_.clear >> i));
      if (clear > 0) {
        visible_spans_.push_back({first + i, 0, 1, clear - 1});
        left &= ~std::uint64_t{1} << (i + clear - 1);
      } else {
        read_ring(rings, first + i, i);
        left &= left - 1;
      }
    }
    probes_.yield.after(500);
  }
  sharpen_edges();
}

// How many steps an arc needs, before rounding up.
float Visibility::steps_on(const Arc& arc) const noexcept {
  const float density = probe_density_;
  const ProfilePoint way = arc.to - arc.from;
  const float turn = arc.to_angle - arc.from_angle;
  if (solid_->shaped && solid_->surface->is_sheet) {
    const float across =
        std::abs(way.radius) * solid_->surface->wide + std::abs(turn) * solid_->surface->deep;
    return 1 + std::min((std::abs(way.along) + across) * density, most_steps_along);
  }
  return 1 + std::min(std::abs(turn * arc.from.radius) * density, most_steps_round) +
         std::min(std::abs(way.along) * density, most_steps_along);
}

// Probes as many arcs as fit at once, and returns the first that did not.
std::size_t Visibility::survey(std::span<const Arc> arcs, std::size_t first) noexcept {
  counts_.clear();
  int placed = 0;
  for (const Arc& arc : arcs.subspan(first)) {
    const auto count = 2 + static_cast<int>(steps_on(arc));
    if (placed + count > static_cast<int>(Probes::capacity)) break;
    counts_.push_back(count);
    placed += count;
  }
  spread(probes_, arcs.subspan(first, counts_.size()), counts_);
  probes_.yield.after(15 * counts_.size());
  probe(probes_, static_cast<std::size_t>(placed), *solid_, occluders_, scene_.lens());

  int end = 0;
  for (const int count : counts_) {
    const int start = std::exchange(end, end + count);
    read_arc(static_cast<std::uint32_t>(first++), start, end);
  }
  return first;
}

// Makes a visible span of each run of visible probes.
void Visibility::read_arc(std::uint32_t arc, int first, int end) noexcept {
  const auto add_edge_at = [&](float& share, int seen, int way) {
    const float step = 1 / static_cast<float>(end - first - 1);
    const auto place = [&](int i) {
      return glm::vec3(probes_.along[i], probes_.radius[i], probes_.angle[i]);
    };
    share = static_cast<float>(seen - first) * step;
    add_edge({&share, static_cast<float>(way) * step}, place(seen),
             place(seen + way) - place(seen));
  };
  for (int from = next_probe(probes_, true, first, end); from < end;) {
    const int to = next_probe(probes_, false, from, end);
    VisibleSpan& visible = visible_spans_.append() = {arc, 0, 1};
    if (from != first) add_edge_at(visible.from, from, -1);
    if (to != end) add_edge_at(visible.to, to - 1, 1);
    from = next_probe(probes_, true, to, end);
  }
}

// The same for a ring, which is the `nth` in the last sight.
void Visibility::read_ring(const Rings& rings, std::uint32_t ring, std::size_t nth) noexcept {
  if (edges_.room() < RingSight::most_steps) sharpen_edges();
  const auto steps = static_cast<int>(sight_.steps[nth]);
  const auto add_edge_at = [&](float& share, int seen, float way) {
    const float step = 1 / sight_.steps[nth];
    const float arc = rings.to[ring] - rings.from[ring];
    const float reached = share = static_cast<float>(seen) * step;
    add_edge({&share, way * step},
             {rings.along[ring], rings.radius[ring], rings.from[ring] + reached * arc},
             {0, 0, way * step * arc});
  };
  std::uint64_t seen = ~sight_.hidden_probes(nth) & ((std::uint64_t{2} << steps) - 1);
  for (; seen != 0; seen &= seen - 1) {
    const int from = std::countr_zero(seen);
    seen += std::uint64_t{1} << from;  // which carries to the end of the run
    const int to = std::countr_zero(seen);
    VisibleSpan& visible = visible_spans_.append() = {ring, 0, 1};
    if (from > 0) add_edge_at(visible.from, from, -1);
    if (to <= steps) add_edge_at(visible.to, to - 1, 1);
  }
}

// `seen` is the place of the visible probe, and `step` leads to the hidden one.
void Visibility::add_edge(const Edge& edge, const glm::vec3& seen, const glm::vec3& step) noexcept {
  for (int axis = 0; axis < 3; ++axis) {
    gaps_[axis].seen[edges_.size()] = seen[axis];
    gaps_[axis].step[edges_.size()] = step[axis];
  }
  edges_.push_back(edge);
}

// Bisects all of the edges together, which keeps the vector lanes full.
void Visibility::sharpen_edges() noexcept {
  if (edges_.empty()) return;
  bisect(probes_, gaps_, edges_.size(), halvings - (solid_->folds_over ? 1 : 0), *solid_,
         occluders_, scene_.lens(), reached_);
  for (std::size_t i = 0; i < edges_.size(); ++i) *edges_[i].share += reached_[i] * edges_[i].step;
  edges_.clear();
}

}  // namespace animac
