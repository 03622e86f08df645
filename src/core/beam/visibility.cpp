#include "core/beam/visibility.hpp"

#include <bit>

#include "core/base/maths.hpp"
#include "core/beam/hot.hpp"
#include "core/beam/skin/surface.hpp"
#include "core/beam/sparse_rays.hpp"

namespace animac {
namespace {

// Probes lie close enough that the thinnest occluder cannot fall between them.
constexpr float widest_step = 0.018F;
constexpr float finest_step = 0.006F;
constexpr float most_steps_round = 64;
constexpr float most_steps_along = 512;
static_assert(Arc::max_copies * (most_steps_round + 3) <= Probes::capacity);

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

}  // namespace

Visibility::Visibility(const ViewScene& scene, std::size_t max_spans, TriangleGrid* triangles)
    : scene_(scene),
      triangles_(triangles),
      shadows_(scene.solids().size()),
      nearer_(shadows_.size()),
      occluders_(shadows_.size()),
      counts_(Probes::capacity),
      edges_(Probes::capacity),
      visible_spans_(max_spans) {}

void Visibility::build_shadow_volumes(Yield yield) noexcept {
  for (std::size_t i = 0; i < shadows_.size(); ++i) {
    const Solid& solid = scene_.solids()[i];
    if (solid.exists) shadows_[i] = ShadowVolume(solid, scene_.lens());
    if (i % 128 == 127) yield();
  }
}

bool Visibility::select_solid(const Solid& solid, Hide hide,
                              SelfOcclusion self_occlusion) noexcept {
  solid_ = &solid;
  occluders_.clear();
  probes_.triangles = nullptr;
  probes_.in_order = self_occlusion == SelfOcclusion::faced && !solid.shaped;
  // Without this margin, rounding would hide all of a shaped bone. An outline only grazes it, and
  // is placed roughly, so it gets more.
  if (solid.shaped) {
    probes_.own_margin =
        ray_lift / 2 + (solid.surface->ribs.empty() ? 0 : 0.04F * solid.surface->r);
    if (self_occlusion == SelfOcclusion::grazed)
      probes_.own_margin += (0.04F + 0.3F * solid.surface->roughness) * solid.surface->r;
  }
  const bool hides_itself =
      (solid.concave || solid.folds_over) && self_occlusion != SelfOcclusion::ignored;
  if (hide == Hide::back && hides_itself && solid.folds_over) add_self_occluder(self_occlusion);

  float step = widest_step;
  if (hide == Hide::all) {
    const bool is_line = self_occlusion == SelfOcclusion::ignored;
    for (const std::uint32_t bone :
         is_line ? solids_before_line(solid, scene_, nearer_) : scene_.before(solid.box, nearer_)) {
      const Solid& other = scene_.solids()[bone];
      if (&other == &solid && !hides_itself) continue;
      step = std::clamp(other.widest * other.scale, finest_step, step);
      &other == &solid ? add_self_occluder(self_occlusion) : add_occluder(other, shadows_[bone]);
    }
    if (triangles_ != nullptr) select_triangles();
  }
  probe_density_ = solid.scale / step;
  return solid.clipped || !occluders_.empty() || probes_.triangles != nullptr;
}

// A mesh cuts its own lines against them exactly, and a raster does not hide itself.
void Visibility::select_triangles() noexcept {
  const Surface* const surface = solid_->surface;
  if (surface == nullptr || surface->is_mesh || !triangles_->may_hide(solid_->box, scene_.lens()))
    return;
  probes_.triangles = triangles_;
  probes_.filter = {static_cast<std::uint32_t>(surface->bone), !surface->is_sheet, true};
}

Extent Visibility::occludable(Extent part) const noexcept {
  // Wider than `part`, so that a ring at its very end lies within.
  if (solid_->clipped || solid_->shaped || probes_.triangles != nullptr)
    return {part.from - 1, part.to + 1};
  Extent risk{part.to + 1, part.from - 1};
  for (const Occluder& occluder : occluders_) {
    const auto [from, to] = occluder.extent;
    if (from <= part.to && to >= part.from)
      risk = {std::min(risk.from, from), std::max(risk.to, to)};
  }
  return risk;
}

void Visibility::add_occluder(const Solid& other, const ShadowVolume& shadow) noexcept {
  const Extent extent = solid_->shaped ? Extent{0, solid_->length} : shadow.falls_on(*solid_);
  if (extent.empty()) return;
  std::span<const Cone> cones = other.cones;
  if (!other.shaped && !solid_->shaped && &other != solid_) {
    const auto [from, to] = shadow_of(*solid_).in_line(other);
    while (!cones.empty() && cones.front().to < from) cones = cones.subspan(1);
    while (!cones.empty() && cones.back().from > to) cones = cones.first(cones.size() - 1);
    if (cones.empty()) return;
  }
  occluders_.push_back({&other, &shadow, extent, cones});
}

void Visibility::add_self_occluder(SelfOcclusion self_occlusion) noexcept {
  if (self_occlusion == SelfOcclusion::faced && !solid_->shaped) {
    const Extent extent = own_shadow(*solid_, scene_.lens());
    if (extent.empty()) return;
    own_shadow_ = ShadowVolume(*solid_, extent);
  } else {
    own_shadow_ = {};
  }
  add_occluder(*solid_, own_shadow_);
}

ANIMAC_HOT std::span<const VisibleSpan> Visibility::visible_spans(
    std::span<const Arc> arcs) noexcept {
  visible_spans_.clear();
  for (std::size_t first = 0; first < arcs.size();) {
    first = survey(arcs, first);
    sharpen_edges();
  }
  drop_slivers(arcs);
  return visible_spans_;
}

// How many steps an arc needs, before rounding up.
float Visibility::steps_on(const Arc& arc, int copy) const noexcept {
  const float density = probe_density_;
  if (solid_->shaped && solid_->surface->is_sheet) {
    const ProfilePoint way = arc.to - arc.from;
    const float across = std::abs(way.radius) * solid_->surface->wide +
                         std::abs(arc.to_angle - arc.from_angle) * solid_->surface->deep;
    return 1 + std::min((std::abs(way.along) + across) * density, most_steps_along);
  }
  const float radius = arc.from.radius + static_cast<float>(copy) * arc.step.radius;
  const float round = std::abs((arc.to_angle - arc.from_angle) * radius) * density;
  const float along = std::abs(arc.to.along - arc.from.along) * density;
  return 1 + std::min(round, most_steps_round) + std::min(along, most_steps_along);
}

// A gap or a visible span that is shorter than a step may be found in one frame and missed in the
// next, and would flicker. So it is dropped.
void Visibility::drop_slivers(std::span<const Arc> arcs) noexcept {
  const auto is_sliver = [&](const VisibleSpan& on, float share) {
    return share * steps_on(arcs[on.arc], on.copy) < 1;
  };
  std::size_t kept = 0;
  for (const VisibleSpan& next : visible_spans_) {
    VisibleSpan* last = kept > 0 ? &visible_spans_[kept - 1] : nullptr;
    if (last != nullptr && last->copy == next.copy && last->arc == next.arc &&
        is_sliver(next, next.from - last->to)) {
      last->to = next.to;
    } else if (next.from == 0 || next.to == 1 || !is_sliver(next, next.to - next.from)) {
      visible_spans_[kept++] = next;
    }
  }
  visible_spans_.truncate(kept);
}

// Probes as many arcs as fit at once, and returns the first that did not.
std::size_t Visibility::survey(std::span<const Arc> arcs, std::size_t first) noexcept {
  counts_.clear();
  std::size_t placed = 0;
  for (const Arc& arc : arcs.subspan(first)) {
    const auto count = 2 + static_cast<int>(steps_on(arc, arc.step.radius > 0 ? arc.repeats : 0));
    const std::size_t all = static_cast<std::size_t>(count) * (arc.repeats + 1);
    if (placed + all > Probes::capacity) break;
    counts_.push_back(count);
    placed += all;
  }
  spread(probes_, arcs.subspan(first, counts_.size()), counts_);
  probe(probes_, placed, *solid_, occluders_, scene_.lens());

  edges_.clear();
  int end = 0;
  for (const int count : counts_) {
    const int start = std::exchange(end, end + count * (arcs[first].repeats + 1));
    read(static_cast<std::uint32_t>(first++), start, end, count);
  }
  return first;
}

// Makes a visible span of each run of visible probes, within one copy or over several whole ones.
void Visibility::read(std::uint32_t arc, int first, int end, int in_copy) noexcept {
  const float step = 1 / static_cast<float>(in_copy - 1);
  int copy = 0;
  int start = first;  // of that copy
  const auto add_edge = [&](float& share, int seen, int way) {
    share = static_cast<float>(seen - start) * step;
    edges_.push_back({&share, static_cast<float>(way) * step, static_cast<std::uint16_t>(seen),
                      static_cast<std::uint16_t>(seen + way)});
  };
  for (int from = next_probe(probes_, true, first, end); from < end;) {
    for (; start + in_copy <= from; start += in_copy) ++copy;
    int to = next_probe(probes_, false, from, end);
    VisibleSpan& visible = visible_spans_.append() = {arc, 0, 1, copy, 0};
    if (from != start) {
      add_edge(visible.from, from, -1);
    } else if (to >= start + 2 * in_copy) {
      visible.repeats = (to - start) / in_copy - 1;
    }
    if (to < start + in_copy) {
      add_edge(visible.to, to - 1, 1);
    } else {
      to = start + (visible.repeats + 1) * in_copy;
    }
    from = next_probe(probes_, true, to, end);
  }
}

// Bisects all of the edges together, which keeps the vector lanes full.
void Visibility::sharpen_edges() noexcept {
  const std::size_t count = edges_.size();
  if (count == 0) return;
  const std::array places{&probes_.along, &probes_.radius, &probes_.angle};
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t axis = 0; axis < places.size(); ++axis) {
      const Probes::Column& place = *places[axis];
      gaps_[axis].seen[i] = place[edges_[i].seen];
      gaps_[axis].step[i] = place[edges_[i].unseen] - place[edges_[i].seen];
    }
  }
  bisect(probes_, gaps_, count, halvings - (solid_->folds_over ? 1 : 0), *solid_, occluders_,
         scene_.lens(), reached_);
  for (std::size_t i = 0; i < count; ++i) *edges_[i].share += reached_[i] * edges_[i].step;
}

}  // namespace animac
