#include "core/beam/tour/point_tree.hpp"

#include <glm/geometric.hpp>

namespace animac::tour {

PointTree::PointTree(std::size_t max_points, std::size_t max_offers, PacedYield& paced)
    : paced_(paced),
      boxes_(max_points, paced),
      least_(max_points + PointBoxes::fan),
      offers_(max_offers + max_points),
      sets_(max_points),
      group_of_(max_points),
      roots_(max_points),
      groups_(max_points),
      steps_(max_points) {}

void PointTree::start(Index items) noexcept {
  boxes_.clear();
  offers_.clear();
  steps_.clear();
  sets_.reset(items);
  group_of_.clear();
  group_of_.append(items);
}

void PointTree::offer(const Link& link) noexcept {
  if (link.step.cost < negligible) return take(link);
  offers_.push_back(link);
}

std::span<Step> PointTree::grow(Yield yield) noexcept {
  if (steps_.size() + 1 == group_of_.size()) return steps_;
  boxes_.finish(yield);
  const std::span<const PointBoxes::Point> points = boxes_.points();
  least_.clear();
  std::ranges::fill(least_.append(points.size()), 0.0F);
  // Points that follow one another are near. Their links join everything, and bound the searches.
  for (std::size_t i = 1; i < points.size(); ++i) {
    const glm::vec3 way = points[i].place - points[i - 1].place;
    if (points[i].item != points[i - 1].item) offer(link_between(i - 1, i, glm::dot(way, way)));
    paced_.after(5);
  }

  for (std::size_t before = none;
       steps_.size() + 1 < group_of_.size() && steps_.size() != before;) {
    before = steps_.size();
    const Index largest = label_groups();
    consider_offers();
    search(largest);
    for (const Index group : roots_) {
      if (group != largest && groups_[group].best.step.exists()) take(groups_[group].best);
      paced_.after(10);
    }
  }
  return steps_;
}

PointTree::Link PointTree::link_between(std::size_t from, std::size_t to,
                                        float cost) const noexcept {
  const std::span<const PointBoxes::Point> points = boxes_.points();
  return {{cost, points[from].stop, points[to].stop}, points[from].item, points[to].item};
}

// Returns the largest group.
Index PointTree::label_groups() noexcept {
  roots_.clear();
  Index largest = 0;
  for (Index item = 0; item < group_of_.size(); ++item) {
    // A set's root is its least member, so it comes first.
    const Index group = group_of_[item] = sets_.root(item);
    if (group == item) {
      roots_.push_back(group);
      groups_[group] = {};
    }
    if (++groups_[group].items > groups_[largest].items) largest = group;
    paced_.after(4);
  }
  boxes_.label(group_of_);
  return largest;
}

void PointTree::consider(const Link& link) noexcept {
  for (const Index item : {link.from, link.to}) {
    Link& best = groups_[group_of_[item]].best;
    if (link.step.cost < best.step.cost) best = link;
  }
}

// Also drops those that are now within a group.
void PointTree::consider_offers() noexcept {
  std::size_t kept = 0;
  for (const Link& link : offers_) {
    offers_[kept] = link;
    kept += group_of_[link.from] != group_of_[link.to] ? 1 : 0;
    paced_.after(2);
  }
  offers_.truncate(kept);
  for (const Link& link : offers_) {
    consider(link);
    paced_.after(6);
  }
}

// The largest group need not search, since the others will reach it.
void PointTree::search(Index largest) noexcept {
  constexpr Index fan = PointBoxes::fan;
  const std::span<const PointBoxes::Point> points = boxes_.points();
  for (Index first = 0; first < points.size(); first += fan) {
    PointBoxes::Row<float> limits{};
    for (Index k = 0; k < fan; ++k) {
      const Index group = group_of_[points[first + k].item];
      const float limit = groups_[group].best.step.cost;
      limits[k] = group != largest && least_[first + k] < limit ? limit : 0;
    }
    paced_.after(15);
    if (std::ranges::max(limits) == 0) continue;
    const PointBoxes::Nearest nearest = boxes_.search(first / fan, limits);
    for (Index k = 0; k < fan; ++k) {
      least_[first + k] = std::max(least_[first + k], nearest.costs[k]);
      if (const int point = nearest.points[k]; point >= 0)
        consider(link_between(first + k, static_cast<std::size_t>(point), nearest.costs[k]));
    }
  }
}

void PointTree::take(const Link& link) noexcept {
  if (sets_.unite(link.from, link.to)) steps_.push_back(link.step);
}

}  // namespace animac::tour
