#include "beam/sight.hpp"

#include "base/maths.hpp"
#include "beam/skin/form.hpp"

namespace animac {
namespace {

// Probes lie close enough that the thinnest solid in the way cannot slip between them.
constexpr float widest_step = 0.018F;
constexpr float finest_step = 0.006F;
constexpr float most_steps_round = 64;
constexpr float most_steps_along = 512;

// Halvings of the gap between two probes. Six place an edge to a fifth of a pixel in a thousand.
// Marched rays are coarser than that, and get two fewer.
constexpr int halvings = 6;

bool may_hide(const Solid& near, const Solid& far) noexcept {
  return near.box.high.z > far.box.low.z &&  //
         near.box.low.x < far.box.high.x && near.box.high.x > far.box.low.x &&
         near.box.low.y < far.box.high.y && near.box.high.y > far.box.low.y && near.widest > 0;
}

void place(Probes& probes, std::size_t i, const Arc& arc, float share) noexcept {
  probes.along[i] = mix(arc.from.along, arc.to.along, share);
  probes.radius[i] = mix(arc.from.radius, arc.to.radius, share);
  probes.angle[i] = mix(arc.from_angle, arc.to_angle, share);
}

// Places probes evenly from end to end. It goes four at a time, and may run on past the last.
void spread(Probes& probes, std::size_t first, const Arc arc, int count) noexcept {
  const float step = 1 / static_cast<float>(count - 1);
  for (int i = 0; i < ((count + 3) & ~3); ++i)
    place(probes, first + i, arc, static_cast<float>(i) * step);
}

}  // namespace

Sight::Sight(const Tableau& tableau, std::size_t most_glimpses)
    : tableau_(tableau),
      screens_(tableau.solids().size()),
      counts_(Probes::capacity),
      edges_(Probes::capacity),
      glimpses_(most_glimpses) {}

bool Sight::look_at(const Solid& solid, Hide hide, Itself itself) noexcept {
  solid_ = &solid;
  screens_.clear();
  probe_step_ = widest_step;
  // Without this, rounding would hide all of a shaped bone. An outline only grazes it, and is
  // placed roughly, so that gets more.
  if (solid.shaped) {
    probes_.own_margin = ray_lift / 2 + (solid.form->ribs.empty() ? 0 : 0.04F * solid.form->r);
    if (itself == Itself::grazed)
      probes_.own_margin += (0.04F + 0.3F * solid.form->roughness) * solid.form->r;
  }
  const bool hides_itself = (solid.concave || solid.folds_over) && itself != Itself::ignored;
  if (hide == Hide::back && hides_itself && solid.folds_over) screens_.push_back(&solid);
  if (hide != Hide::all) return solid.clipped || !screens_.empty();
  tableau_.near(solid.box.low, solid.box.high, [&](const Solid& other) {
    if (!may_hide(other, solid) || (&other == &solid && !hides_itself)) return;
    screens_.push_back(&other);
    probe_step_ = std::clamp(other.widest * other.scale, finest_step, probe_step_);
  });
  return solid_->clipped || !screens_.empty();
}

std::span<const Glimpse> Sight::glimpses(std::span<const Arc> arcs) noexcept {
  glimpses_.clear();
  for (std::size_t first = 0; first < arcs.size();) {
    first = survey(arcs, first);
    sharpen_edges();
  }
  drop_slivers(arcs);
  return glimpses_;
}

// How many steps an arc needs. It gets the next whole number.
float Sight::steps_on(const Arc& arc) const noexcept {
  const float density = solid_->scale / probe_step_;
  if (solid_->shaped && solid_->form->is_sheet) {
    const Station way = arc.to - arc.from;
    const float across = std::abs(way.radius) * solid_->form->wide +
                         std::abs(arc.to_angle - arc.from_angle) * solid_->form->deep;
    return 1 + std::min((std::abs(way.along) + across) * density, most_steps_along);
  }
  const float round = std::abs((arc.to_angle - arc.from_angle) * arc.from.radius) * density;
  const float along = std::abs(arc.to.along - arc.from.along) * density;
  return 1 + std::min(round, most_steps_round) + std::min(along, most_steps_along);
}

// A gap or a glimpse that is shorter than a step may be found in one frame and missed in the next,
// and would flicker. So it never counts.
void Sight::drop_slivers(std::span<const Arc> arcs) noexcept {
  const auto is_sliver = [&](std::uint32_t arc, float share) {
    return share * steps_on(arcs[arc]) < 1;
  };
  std::size_t kept = 0;
  for (const Glimpse& next : glimpses_) {
    Glimpse* last =
        kept > 0 && glimpses_[kept - 1].arc == next.arc ? &glimpses_[kept - 1] : nullptr;
    if (last != nullptr && is_sliver(next.arc, next.from - last->to)) {
      last->to = next.to;
    } else if (next.from == 0 || next.to == 1 || !is_sliver(next.arc, next.to - next.from)) {
      glimpses_[kept++] = next;
    }
  }
  glimpses_.truncate(kept);
}

// Probes as many arcs as fit at once, and returns the first that did not.
std::size_t Sight::survey(std::span<const Arc> arcs, std::size_t first) noexcept {
  counts_.clear();
  std::size_t placed = 0;
  for (const Arc& arc : arcs.subspan(first)) {
    const std::size_t count = 2 + static_cast<std::size_t>(steps_on(arc));
    if (placed + count > Probes::capacity) break;
    spread(probes_, placed, arc, static_cast<int>(count));
    counts_.push_back(count);
    placed += count;
  }
  probe(probes_, placed, *solid_, screens_, tableau_.lens());

  edges_.clear();
  std::span<const float> seen = probes_.seen;
  std::size_t next = first;
  for (const std::size_t count : counts_) {
    read(arcs[next], static_cast<std::uint32_t>(next), seen.first(count));
    seen = seen.subspan(count);
    ++next;
  }
  return next;
}

// Makes a glimpse of each run of probes that were seen.
void Sight::read(const Arc& arc, std::uint32_t index, std::span<const float> seen) noexcept {
  const auto share = [&](auto probe) {
    return static_cast<float>(probe - seen.begin()) / static_cast<float>(std::ssize(seen) - 1);
  };
  const auto is_seen = [](float probe) { return probe > 0; };
  for (auto end = seen.begin(); end != seen.end();) {
    const auto first = std::find_if(end, seen.end(), is_seen);
    if (first == seen.end()) break;
    end = std::find_if_not(first, seen.end(), is_seen);
    Glimpse& glimpse = glimpses_.append() = {index, 0, 1};
    if (first != seen.begin())
      edges_.push_back({&glimpse.from, &arc, share(first), share(first - 1)});
    if (end != seen.end()) edges_.push_back({&glimpse.to, &arc, share(end - 1), share(end)});
  }
}

// Bisects all of the edges together, which keeps the vector lanes full.
void Sight::sharpen_edges() noexcept {
  if (edges_.empty()) return;
  const auto middle = [](const Edge& edge) { return (edge.seen + edge.unseen) / 2; };
  for (int round = 0; round < halvings - (solid_->folds_over ? 2 : 0); ++round) {
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      place(probes_, i, *edges_[i].arc, middle(edges_[i]));
    }
    probe(probes_, edges_.size(), *solid_, screens_, tableau_.lens());
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      Edge& edge = edges_[i];
      (probes_.seen[i] != 0 ? edge.seen : edge.unseen) = middle(edge);
    }
  }
  for (const Edge& edge : edges_) *edge.share = edge.seen;
}

}  // namespace animac
