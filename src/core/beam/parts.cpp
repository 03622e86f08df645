#include "core/beam/parts.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "core/rig/camera.hpp"
#include "core/rig/pose.hpp"

namespace animac {
namespace {

using Posed = std::span<const PosedBone>;

double distance_to_axis(const glm::dvec3& point, const PosedBone& bone) {
  const glm::dvec3 axis = bone.end.position - bone.start.position;
  const glm::dvec3 offset = point - bone.start.position;
  const double share = glm::dot(offset, axis) / (glm::dot(axis, axis) + 1e-18);
  return glm::length(offset - std::clamp(share, 0.0, 1.0) * axis);
}

bool starts_part(const Rig& rig, Posed posed, std::size_t bone) {
  constexpr double clearance = 0.05;
  if (rig.bones()[bone].parent == navel) return true;
  const auto parent = static_cast<std::size_t>(rig.bones()[bone].parent);
  const auto widest = [&](std::size_t i) {
    return std::abs(stretched_r(rig.rest(), i)) * std::ranges::max(rig.bones()[i].profile);
  };
  return std::min(distance_to_axis(posed[bone].start.position, posed[parent]),
                  distance_to_axis(posed[parent].end.position, posed[bone])) >
         widest(bone) + widest(parent) + clearance;
}

// The bones of each part, parents first.
std::vector<std::vector<std::size_t>> find_parts(const Rig& rig, Posed posed) {
  std::vector<std::vector<std::size_t>> parts;
  std::vector<std::size_t> part_of(posed.size());
  for (const std::size_t bone : rig.parents_first()) {
    part_of[bone] =
        starts_part(rig, posed, bone) ? parts.size() : part_of[rig.bones()[bone].parent];
    if (part_of[bone] == parts.size()) parts.emplace_back();
    parts[part_of[bone]].push_back(bone);
  }
  return parts;
}

std::vector<Visit> limb_order(const Rig& rig, std::span<const std::size_t> bones) {
  std::vector<Visit> order;
  bool backward = false;
  for (std::size_t first = 0, end = 1; first < bones.size(); first = end++) {
    const auto carries_on = [&] {
      return rig.bones()[bones[end]].parent == static_cast<int>(bones[end - 1]);
    };
    while (end < bones.size() && carries_on()) ++end;
    for (std::size_t i = first; i < end; ++i) {
      order.push_back({bones[backward ? first + end - 1 - i : i], backward});
    }
    backward = !backward;
  }
  return order;
}

// A part on the round trip, with where the beam comes to it and where it leaves.
struct Call {
  std::size_t part;
  glm::dvec3 in, out;
  bool backward = false;

  void turn_round() {
    std::swap(in, out);
    backward = !backward;
  }
};

void order_by_nearest(std::span<Call> calls) {
  for (std::size_t i = 1; i < calls.size(); ++i) {
    const auto gap = [from = calls[i - 1].out](const glm::dvec3& to) {
      return glm::dot(to - from, to - from);
    };
    const auto nearer_end = [&](const Call& call) { return std::min(gap(call.in), gap(call.out)); };
    std::size_t nearest = i;
    double least = nearer_end(calls[i]);
    for (std::size_t j = i + 1; j < calls.size(); ++j) {
      if (const double next = nearer_end(calls[j]); next < least) {
        least = next;
        nearest = j;
      }
    }
    std::swap(calls[i], calls[nearest]);
    if (gap(calls[i].out) < gap(calls[i].in)) calls[i].turn_round();
  }
}

// 2-opt: reverses any stretch of the trip that is shorter that way round. A rig with thousands of
// parts tries only the shorter stretches, so that it loads promptly.
void untangle(std::span<Call> calls) {
  constexpr int most_passes = 8;
  constexpr std::size_t trials_in_pass = 1 << 18;
  const std::size_t count = calls.size();
  bool improved = count > 1;
  for (int pass = 0; improved && pass < most_passes; ++pass) {
    improved = false;
    for (std::size_t first = 1; first < count; ++first) {
      const glm::dvec3 before = calls[first - 1].out;
      const std::size_t end = std::min(first + trials_in_pass / count, count);
      for (std::size_t last = first; last < end; ++last) {
        const glm::dvec3 after = calls[last + 1 < count ? last + 1 : 0].in;
        const glm::dvec3 in = calls[first].in;
        const glm::dvec3 out = calls[last].out;
        const double saved = glm::distance(before, in) + glm::distance(out, after) -
                             glm::distance(before, out) - glm::distance(in, after);
        if (!(saved > 1e-6)) continue;
        const std::span<Call> stretch = calls.subspan(first, last + 1 - first);
        std::ranges::reverse(stretch);
        for (Call& call : stretch) call.turn_round();
        improved = true;
      }
    }
  }
}

// A bone with no size only carries others.
bool is_hub(const Rig& rig, std::size_t bone) {
  return stretched_length(rig.rest(), bone) == 0 && stretched_r(rig.rest(), bone) == 0;
}

}  // namespace

std::vector<Visit> written_order(const Rig& rig) {
  std::vector<Visit> order(rig.bones().size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = {i, false};
  return order;
}

Parts::Parts(const Rig& rig) : part_of_(rig.bones().size()), joined_to_(rig.bones().size()) {
  constexpr double compact_reach = 0.25;  // on the screen, from the root
  const std::vector<PosedBone> posed = pose(rig, rig.rest());
  const Camera camera(rig.rest());
  const std::vector<std::vector<std::size_t>> parts = find_parts(rig, posed);

  // Depth counts for half, since the camera may turn.
  const auto place = [&](std::size_t bone, bool at_end) {
    const BoneEnd& end = at_end ? posed[bone].end : posed[bone].start;
    return camera.turn * end.position * glm::dvec3(1, 1, 0.5);
  };
  std::vector<std::vector<Visit>> orders;
  std::vector<Call> calls;
  for (const std::vector<std::size_t>& bones : parts) {
    const Visit last = orders.emplace_back(limb_order(rig, bones)).back();
    calls.push_back({calls.size(), place(bones[0], false), place(last.bone, !last.backward)});
  }
  order_by_nearest(calls);
  untangle(calls);

  std::vector<std::size_t> trunks;  // the first bone of each part that is drawn
  for (const Call& call : calls) {
    std::vector<Visit>& order = orders[call.part];
    if (call.backward) std::ranges::reverse(order);
    for (const Visit& visit : order)
      visits_.push_back({visit.bone, visit.backward != call.backward});

    const std::vector<std::size_t>& bones = parts[call.part];
    const auto is_drawn = [&](std::size_t bone) { return !is_hub(rig, bone); };
    const auto trunk = std::ranges::find_if(bones, is_drawn);
    trunks.push_back(trunk == bones.end() ? bones[0] : *trunk);
    double reach = 0;
    for (const std::size_t bone : bones) {
      part_of_[bone] = roots_.size();
      const auto parent = static_cast<std::size_t>(rig.bones()[bone].parent);
      joined_to_[bone] = bone == bones[0]   ? trunks.back()
                         : is_drawn(parent) ? parent
                                            : joined_to_[parent];
      const double away = glm::distance(posed[bone].start.position, posed[bones[0]].start.position);
      reach = std::max(reach, away + stretched_length(rig.rest(), bone));
    }
    is_compact_.push_back(reach * std::abs(camera.zoom) < compact_reach &&
                          std::ranges::count_if(bones, is_drawn) > 1);
    roots_.push_back(bones[0]);
  }

  // Each part is joined to the one before, except across the widest gap: a tree has no ring.
  std::vector<double> gaps;
  for (std::size_t i = 0, before = size() - 1; i < size(); before = i++) {
    gaps.push_back(
        glm::distance(posed[root(before)].start.position, posed[root(i)].start.position));
    rest_length_ += gaps.back();
    joined_to_[trunks[i]] = trunks[before];
  }
  if (gaps.empty()) return;
  const std::size_t loose = trunks[std::ranges::max_element(gaps) - gaps.begin()];
  joined_to_[loose] = loose;
}

}  // namespace animac
