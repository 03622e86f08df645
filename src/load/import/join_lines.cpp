#include "load/import/join_lines.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/geometric.hpp>
#include <unordered_map>

#include "load/import/kd_tree.hpp"

namespace animac {
namespace {

// A spatial hash of the short pieces of line drawn so far, keyed by the cell of their midpoint.
class DrawnPieces {
 public:
  explicit DrawnPieces(float reach) : reach_(reach) {}

  float longest() const { return 2 * reach_; }

  // Adds the piece, unless it runs alongside an existing one.
  bool add_if_new(const glm::vec3& from, const glm::vec3& to) {
    const float length = glm::distance(from, to);
    const Piece piece{(from + to) / 2.0F, (to - from) / length, length / 2};
    const glm::ivec3 low = cell_of(piece.middle - 1.5F * reach_);
    const glm::ivec3 high = cell_of(piece.middle + 1.5F * reach_);
    for (int x = low.x; x <= high.x; ++x) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int z = low.z; z <= high.z; ++z) {
          if (is_doubled_in({x, y, z}, piece)) return false;
        }
      }
    }
    std::uint32_t& latest = latest_.try_emplace(key_of(cell_of(piece.middle)), none).first->second;
    pieces_.push_back(piece);
    pieces_.back().earlier = latest;
    latest = static_cast<std::uint32_t>(pieces_.size() - 1);
    return true;
  }

 private:
  static constexpr std::uint32_t none = KdTree::none;
  struct Piece {
    glm::vec3 middle, way;
    float half_length;
    std::uint32_t earlier = none;  // in the same cell
  };

  glm::ivec3 cell_of(const glm::vec3& point) const { return glm::round(point / (4 * reach_)); }

  static std::uint64_t key_of(const glm::ivec3& cell) {
    const auto bits = [](int value) { return static_cast<std::uint64_t>(value) & 0x1fffffU; };
    return bits(cell.x) | bits(cell.y) << 21U | bits(cell.z) << 42U;
  }

  bool is_doubled_in(const glm::ivec3& cell, const Piece& piece) const {
    constexpr float parallel = 0.96F;  // the cosine of 16 degrees
    const auto found = latest_.find(key_of(cell));
    if (found == latest_.end()) return false;
    for (std::uint32_t i = found->second; i != none; i = pieces_[i].earlier) {
      const Piece& other = pieces_[i];
      const glm::vec3 apart = piece.middle - other.middle;
      const float along = glm::dot(apart, other.way);
      if (std::abs(glm::dot(piece.way, other.way)) > parallel &&
          std::abs(along) <= other.half_length + piece.half_length / 2 &&
          glm::dot(apart, apart) - along * along < reach_ * reach_) {
        return true;
      }
    }
    return false;
  }

  float reach_;
  std::vector<Piece> pieces_;
  std::unordered_map<std::uint64_t, std::uint32_t> latest_;
};

// Edge e of the graph has the ends 2e and 2e + 1, and `junctions` says where each end is. This adds
// an edge, for a jump, between near junctions at which an odd number of ends meet.
void pair_odd_junctions(std::vector<std::uint32_t>& junctions, const Polyline& places) {
  std::vector<bool> odd(places.size());
  for (const std::uint32_t junction : junctions) odd[junction].flip();
  KdTree unpaired(places);
  for (std::uint32_t i = 0; i < places.size(); ++i) {
    if (!odd[i]) unpaired.remove(i);
  }
  for (std::uint32_t i = 0; i < places.size(); ++i) {
    if (!unpaired.has(i)) continue;
    unpaired.remove(i);
    const std::uint32_t partner = unpaired.nearest(places[i]);
    unpaired.remove(partner);
    junctions.insert(junctions.end(), {i, partner});
  }
}

// Euler circuits that take every edge once, as the ends by which they leave (Hierholzer).
std::vector<std::vector<std::uint32_t>> circuits_of(const std::vector<std::uint32_t>& junctions) {
  constexpr std::uint32_t none = KdTree::none;
  std::vector<std::uint32_t> first_at(junctions.size(), none);
  std::vector<std::uint32_t> next(junctions.size());
  for (std::uint32_t end = 0; end < junctions.size(); ++end) {
    next[end] = first_at[junctions[end]];
    first_at[junctions[end]] = end;
  }
  std::vector<std::vector<std::uint32_t>> circuits;
  std::vector<bool> taken(junctions.size() / 2);
  std::vector<std::uint32_t> walk;
  for (std::uint32_t start = 0; start < junctions.size(); start += 2) {
    if (taken[start / 2]) continue;
    taken[start / 2] = true;
    std::vector<std::uint32_t>& circuit = circuits.emplace_back();
    for (walk = {start}; !walk.empty();) {
      std::uint32_t& onward = first_at[junctions[walk.back() ^ 1U]];
      while (onward != none && taken[onward / 2]) onward = next[onward];
      if (onward == none) {
        circuit.push_back(walk.back());
        walk.pop_back();
      } else {
        taken[onward / 2] = true;
        walk.push_back(onward);
      }
    }
    std::ranges::reverse(circuit);
  }
  return circuits;
}

}  // namespace

Polylines remove_overlaps(const Polylines& lines, float reach, float least_saving) {
  DrawnPieces drawn(reach);
  const LineFilter filter{
      .step = drawn.longest(), .least_gap = least_saving, .least_run = 3 * reach};
  const LineFilter::Test is_new = [&](const auto& from, const auto& to) {
    return drawn.add_if_new(from, to);
  };
  Polylines kept;
  for (const Polyline& line : lines) filter.apply(line, is_new, kept);
  return kept;
}

Polylines join_lines(const Polylines& lines, float reach) {
  Polyline ends;
  ends.reserve(2 * lines.size());
  for (const Polyline& line : lines) ends.insert(ends.end(), {line.front(), line.back()});
  std::vector<std::uint32_t> junctions = cluster_points(ends, reach);
  pair_odd_junctions(junctions, ends);

  Polylines strokes;
  const auto is_jump = [&](std::uint32_t end) { return end >= ends.size(); };
  for (std::vector<std::uint32_t>& circuit : circuits_of(junctions)) {
    const auto jump = std::ranges::find_if(circuit, is_jump);
    const bool unbroken = jump == circuit.end();
    std::ranges::rotate(circuit, jump);
    if (unbroken) strokes.emplace_back();
    for (const std::uint32_t end : circuit) {
      if (is_jump(end)) {
        strokes.emplace_back();
        continue;
      }
      Polyline& stroke = strokes.back();
      const Polyline& line = lines[end / 2];
      if (!stroke.empty() && stroke.back() == ends[end]) stroke.pop_back();
      if (end % 2 == 0) {
        stroke.insert(stroke.end(), line.begin(), line.end());
      } else {
        stroke.insert(stroke.end(), line.rbegin(), line.rend());
      }
    }
    Polyline& last = strokes.back();
    if (unbroken && last.size() > 2 && !is_closed(last)) last.push_back(last.front());
  }
  return strokes;
}

}  // namespace animac
