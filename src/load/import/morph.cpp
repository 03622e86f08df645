#include "load/import/morph.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

#include "load/import/kd_tree.hpp"

namespace animac {
namespace {

// A line, and how far along it each of its points is, from 0 to 1.
struct ArcLengthPath {
  explicit ArcLengthPath(Polyline line) : points(std::move(line)), shares(points.size()) {
    for (std::size_t i = 1; i < points.size(); ++i)
      shares[i] = shares[i - 1] + glm::distance(points[i - 1], points[i]) + 1e-7F;
    const float length = shares.back();
    for (float& share : shares) share /= length;
  }

  std::size_t next_after(float share) const {
    return std::min<std::size_t>(std::ranges::upper_bound(shares, share) - shares.begin(),
                                 shares.size() - 1);
  }
  glm::vec3 at(float share) const {
    const std::size_t next = next_after(share);
    const float step = std::max(shares[next] - shares[next - 1], 1e-12F);
    return glm::mix(points[next - 1], points[next], (share - shares[next - 1]) / step);
  }

  Polyline points;
  std::vector<float> shares;
};

Polylines paths_in(const LineArt::Level& level) {
  Polylines paths;
  std::uint32_t first = 0;
  for (const std::uint32_t end : level.ends) {
    paths.emplace_back(level.points.begin() + first, level.points.begin() + end);
    first = end;
  }
  return paths;
}

// Halves the longest path repeatedly, until there are `count`.
void split_to_count(Polylines& paths, std::size_t count) {
  std::vector<float> lengths(paths.size());
  std::ranges::transform(paths, lengths.begin(),
                         [](const Polyline& path) { return length_of(path); });
  while (paths.size() < count) {
    const auto longest = std::ranges::max_element(lengths) - lengths.begin();
    const ArcLengthPath whole(paths[longest]);
    const auto cut = whole.points.begin() + static_cast<std::ptrdiff_t>(whole.next_after(0.5F));
    Polyline second{whole.at(0.5F)};
    second.insert(second.end(), cut, whole.points.end());
    paths[longest].assign(whole.points.begin(), cut);
    paths[longest].push_back(second.front());
    paths.insert(paths.begin() + longest + 1, std::move(second));
    const float half = lengths[longest] /= 2;
    lengths.insert(lengths.begin() + longest, half);
  }
}

// Cutting a loop would leave a gap. So a shape of loops gains zero-size loops instead, placed at
// the smallest paths of the shape that has the most.
void pad_with_point_loops(Polylines& paths, Polylines fullest) {
  if (!std::ranges::all_of(paths, is_closed)) return;
  std::ranges::sort(fullest, {}, [](const Polyline& path) { return -length_of(path); });
  while (paths.size() < fullest.size())
    paths.emplace_back(2, bounds_of(fullest[paths.size()]).centre());
}

// A point that is close for paths of similar position and size.
glm::vec3 match_key(const Polyline& path) {
  const Bounds bounds = bounds_of(path);
  return bounds.centre() + glm::vec3(0, 0, 2 * bounds.greatest());
}

// Reverses the path, or changes a loop's start, so that its points move the least.
ArcLengthPath aligned(Polyline path, const ArcLengthPath& base) {
  const auto cost_of = [&](const ArcLengthPath& other) {
    float cost = 0;
    for (int i = 0; i <= 16; ++i) {
      const glm::vec3 way =
          other.at(static_cast<float>(i) / 16) - base.at(static_cast<float>(i) / 16);
      cost += glm::dot(way, way);
    }
    return cost;
  };
  const std::size_t starts = is_closed(path) ? path.size() - 1 : 1;
  const std::size_t stride = 1 + starts / 32;
  ArcLengthPath best(path);
  for (std::size_t start = 0; start < starts; start += stride) {
    for (int way = 0; way < 2; ++way, std::ranges::reverse(path)) {
      if (ArcLengthPath tried(path); cost_of(tried) < cost_of(best)) best = std::move(tried);
    }
    if (starts == 1) break;
    std::rotate(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(stride), path.end() - 1);
    path.back() = path.front();
  }
  return best;
}

// Pairs each base path, longest first, with the nearest unpaired path of the other shape.
std::vector<ArcLengthPath> paired(const Polylines& paths, const std::vector<ArcLengthPath>& base) {
  Polyline middles(paths.size());
  std::ranges::transform(paths, middles.begin(), match_key);
  KdTree tree(middles);
  std::vector<std::size_t> order(base.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t i) { return std::pair(-length_of(base[i].points), i); });
  std::vector<ArcLengthPath> pairs = base;
  for (const std::size_t i : order) {
    const std::uint32_t nearest = tree.nearest(match_key(base[i].points));
    tree.remove(nearest);
    pairs[i] = aligned(paths[nearest], base[i]);
  }
  return pairs;
}

LineArt::Level build_morph_level(std::vector<Polylines> shapes, std::size_t count) {
  const Polylines fullest = *std::ranges::max_element(shapes, {}, &Polylines::size);
  for (Polylines& shape : shapes) {
    pad_with_point_loops(shape, fullest);
    split_to_count(shape, count);
  }
  std::vector<std::vector<ArcLengthPath>> all{{shapes[0].begin(), shapes[0].end()}};
  all.reserve(shapes.size());
  for (const Polylines& shape : std::span(shapes).subspan(1)) all.push_back(paired(shape, all[0]));

  LineArt::Level level;
  level.shifts.resize(shapes.size() - 1);
  for (const Polylines& shape : shapes) level.length = std::max(level.length, length_of(shape));
  for (std::size_t path = 0; path < count; ++path) {
    std::vector<float> shares;
    for (const std::vector<ArcLengthPath>& shape : all)
      shares.insert(shares.end(), shape[path].shares.begin(), shape[path].shares.end());
    std::ranges::sort(shares);
    shares.erase(std::unique(shares.begin(), shares.end()), shares.end());
    for (const float share : shares) {
      const glm::vec3 point = level.points.emplace_back(all[0][path].at(share));
      for (std::size_t i = 1; i < all.size(); ++i)
        level.shifts[i - 1].push_back(all[i][path].at(share) - point);
    }
    level.ends.push_back(static_cast<std::uint32_t>(level.points.size()));
  }
  return level;
}

}  // namespace

LineArt build_morph(const LineArt& base, std::span<const LineArt* const> others) {
  constexpr std::size_t most_paths = 2000;  // no frame could hold more
  constexpr std::size_t most_points = 30000;
  std::vector<const LineArt*> all{&base};
  all.insert(all.end(), others.begin(), others.end());
  std::size_t levels = 0;
  for (const LineArt* art : all) levels = std::max(levels, art->levels.size());

  LineArt morph{base.extent};
  for (std::size_t i = 0; i < levels; ++i) {
    std::vector<Polylines> shapes;
    std::size_t paths = 0;
    std::size_t points = 0;
    for (const LineArt* art : all) {
      const LineArt::Level& level = art->levels[std::min(i, art->levels.size() - 1)];
      shapes.push_back(paths_in(level));
      paths = std::max(paths, level.ends.size());
      points += level.points.size();
    }
    if (paths <= most_paths && points <= most_points)
      morph.levels.push_back(build_morph_level(std::move(shapes), paths));
  }
  return morph;
}

}  // namespace animac
