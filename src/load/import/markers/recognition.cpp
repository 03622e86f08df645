#include "load/import/markers/recognition.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/rig/angles.hpp"
#include "load/import/markers/calibration.hpp"
#include "load/import/markers/pose_solver.hpp"

namespace animac::markers {
namespace {

constexpr std::size_t least_points = 15;

// Minus twice the log of the odds that each point is each marker, and not a stray.
std::vector<double> pairing_costs(const Subject& subject, std::span<const Row> rows,
                                  std::span<const Pose> poses, double blur_m) {
  constexpr double common_odds = 22, rare_odds = 15, usual_error_m = 0.025;
  const std::size_t points = rows.front().size(), markers = subject.markers.size();
  std::vector<double> costs(points * markers);
  for (std::size_t frame = 0; frame < rows.size(); ++frame) {
    const Posed posed(subject.stretch, poses[frame]);
    for (std::size_t i = 0; i < markers; ++i) {
      const Marker& marker = subject.markers[i];
      const glm::dvec3 place = subject.place_of(marker, posed);
      const double error = std::hypot(marker.error, blur_m);
      const double at_best = 6 * std::log(error / std::hypot(usual_error_m, blur_m)) -
                             (marker.landmark.is_common ? common_odds : rare_odds);
      for (std::size_t point = 0; point < points; ++point) {
        if (!is_seen(rows[frame][point])) continue;
        const glm::dvec3 miss = (glm::dvec3(rows[frame][point]) - place) / error;
        costs[point * markers + i] +=
            std::min(at_best + glm::dot(miss, miss), 0.0) / static_cast<double>(rows.size());
      }
    }
  }
  return costs;
}

// Where someone who stands would be, to make this cloud.
struct Stance {
  double size = 0;
  glm::dvec3 hips{0};
  glm::dquat turn{1, 0, 0, 0};
};

// Files often name the wrong axis as up, so it is taken as the one that the points spread along.
Stance stance_of(Row cloud) {
  constexpr double usual_span_m = 1.64, hips_share = 0.53, farthest_m = 0.5;
  const glm::dvec3 middle = middle_of(cloud);
  glm::dvec3 spread(0);
  for (const glm::vec3& point : cloud)
    spread += glm::min(glm::abs(glm::dvec3(point) - middle), 1.0);
  const glm::dvec3 up =
      spread.z > spread.y ? glm::dvec3(0, 0, middle.z < 0 ? -1 : 1) : glm::dvec3(0, 1, 0);
  double low = 0, high = 0;
  for (const glm::vec3& point : cloud) {
    const double height = glm::dot(glm::dvec3(point) - middle, up);
    if (glm::distance(glm::dvec3(point), middle + height * up) > farthest_m) continue;
    low = std::min(low, height);
    high = std::max(high, height);
  }
  Stance stance{(high - low) / usual_span_m, middle + up * std::lerp(low, high, hips_share),
                rotation_between({0, 1, 0}, up)};

  // The hips and shoulders are wider than they are deep.
  double along = 0, across = 0;
  for (const glm::vec3& point : cloud) {
    const glm::dvec3 local = glm::conjugate(stance.turn) * (glm::dvec3(point) - stance.hips);
    if (local.y < 0 || std::hypot(local.x, local.z) > farthest_m) continue;
    along += local.x * local.x - local.z * local.z;
    across += 2 * local.x * local.z;
  }
  stance.turn *= glm::angleAxis(-std::atan2(across, along) / 2, glm::dvec3(0, 1, 0));
  return stance;
}

std::vector<Pose> known_poses(const Stance& stance) {
  struct Arms {
    double out, bend;
  };
  std::vector<Pose> poses;
  for (int quarter = 0; quarter < 4; ++quarter) {
    for (const auto [out, bend] : {Arms{0, 0}, Arms{0.6, 0}, Arms{1.4, 0}, Arms{0.1, 1.3}}) {
      Pose& pose = poses.emplace_back(Pose::at_rest());
      pose.place = stance.hips;
      pose.turn = stance.turn * glm::angleAxis(quarter * std::numbers::pi / 2, glm::dvec3(0, 1, 0));
      pose.angles[arm_l].z += out;
      pose.angles[arm_r].z -= out;
      pose.angles[forearm_l].x = pose.angles[forearm_r].x -= bend;
    }
  }
  return poses;
}

// Keeps the markers that were matched, where they were seen. Adds any other points on the body, and
// the common markers that may only be hidden for now.
void wear_matched(Recognition& found, const Match& match) {
  const std::vector<glm::vec3> cloud = std::exchange(found.points, {});
  Subject& subject = found.subject;
  const std::vector<Marker> all = std::exchange(subject.markers, {});
  const Posed posed(subject.stretch, found.pose);
  for (const auto [point, marker] : match.pairs) {
    Marker& worn = subject.markers.emplace_back(all[marker]);
    worn.offset += (glm::dvec3(cloud[point]) - subject.place_of(worn, posed)) *
                   posed.turn[worn.landmark.segment];
    worn.error = std::min(worn.error, 0.04);
    found.points.push_back(cloud[point]);
  }
  for (std::size_t point = 0; point < cloud.size(); ++point) {
    if (std::ranges::count(match.pairs, point, &Pair::row) == 0 &&
        attach_if_rigid(subject, {&cloud[point], 1}, {&found.pose, 1}))
      found.points.push_back(cloud[point]);
  }
  constexpr double most_spread_m = 0.03;  // a vaguer landmark would take other markers' points
  for (std::size_t marker = 0; marker < all.size(); ++marker) {
    const Landmark& landmark = all[marker].landmark;
    if (!landmark.is_common || landmark.spread > most_spread_m ||
        std::ranges::count(match.pairs, marker, &Pair::column) > 0)
      continue;
    subject.markers.push_back(all[marker]);
    found.points.push_back(unseen);
  }
}

}  // namespace

glm::vec3 middle_of(Row row) {
  glm::vec3 middle(0);
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> places;
    for (const glm::vec3& point : row) {
      if (is_seen(point)) places.push_back(point[axis]);
    }
    if (!places.empty()) middle[axis] = static_cast<float>(median(std::move(places)));
  }
  return middle;
}

std::vector<glm::vec3> cloud_of(Row row, const glm::vec3& middle) {
  std::vector<glm::vec3> cloud;
  std::ranges::copy_if(row, std::back_inserter(cloud), is_seen);
  if (cloud.size() > max_cloud_points) {
    std::ranges::sort(cloud, {}, [&](const glm::vec3& point) { return distance(point, middle); });
    cloud.resize(max_cloud_points);
  }
  return cloud;
}

Match match_markers(const Subject& subject, std::span<const Row> rows, std::span<Pose> poses,
                    double blur_m) {
  constexpr int rounds = 7;
  constexpr double doubtful_cost = -4;
  PoseSolver solver(subject);
  const std::size_t markers = subject.markers.size();
  std::vector<glm::vec3> matched;
  for (int round = 0;; ++round) {
    const double blur = blur_m * std::max(1 - round / (rounds - 2.0), 0.0);
    const std::vector<double> costs = pairing_costs(subject, rows, poses, blur);
    Match match{cheapest_pairs(costs, markers)};
    if (round == rounds) {
      const auto cost_of = [&](const Pair& pair) {
        return costs[pair.row * markers + pair.column];
      };
      std::erase_if(match.pairs, [&](const Pair& pair) { return cost_of(pair) > doubtful_cost; });
      for (const Pair& pair : match.pairs) match.cost += cost_of(pair);
      return match;
    }
    for (std::size_t frame = 0; frame < rows.size(); ++frame) {
      matched.assign(markers, unseen);
      for (const auto [point, marker] : match.pairs) matched[marker] = rows[frame][point];
      solver.refine(matched, poses[frame], 2);
    }
  }
}

std::optional<Recognition> find_known_pose(const Take& take) {
  constexpr double likely_cost = -10;  // for each point that is matched
  std::vector<std::size_t> frames = take.key_frames(24);
  if (frames.empty() || frames.front() > 0) frames.insert(frames.begin(), 0);
  std::optional<Recognition> best;
  Match best_match;
  for (const std::size_t frame : frames) {
    const std::vector<glm::vec3> cloud = cloud_of(take.row(frame), middle_of(take.row(frame)));
    const Stance stance = stance_of(cloud);
    if (cloud.size() < least_points || stance.size < 0.45 || stance.size > 1.4) continue;
    const Subject subject(landmarks(), stance.size);
    const Row row = cloud;
    for (Pose& pose : known_poses(stance)) {
      Match match = match_markers(subject, {&row, 1}, {&pose, 1}, 0.12);
      if (!(match.cost < best_match.cost)) continue;
      best = {frame, pose, subject, cloud};
      best_match = std::move(match);
    }
  }
  const std::size_t matched = best_match.pairs.size();
  if (!best || matched < least_points ||
      best_match.cost > likely_cost * static_cast<double>(matched))
    return std::nullopt;
  wear_matched(*best, best_match);
  return best;
}

}  // namespace animac::markers
