#include "load/import/markers/calibration.hpp"

#include <algorithm>

#include "load/import/markers/pose_solver.hpp"

namespace animac::markers {
namespace {

bool are_neighbours(const Landmark& one, const Landmark& other) {
  return one.segment == other.segment || joint_specs()[one.segment].parent == other.segment ||
         joint_specs()[other.segment].parent == one.segment;
}

// Each marker's mean miss, in units of its expected error.
std::vector<double> mean_misses(const Subject& subject, std::span<const Row> rows,
                                std::span<const Pose> poses) {
  std::vector<double> misses(subject.markers.size());
  for (std::size_t frame = 0; frame < rows.size(); ++frame) {
    const Posed posed(subject.stretch, poses[frame]);
    for (std::size_t i = 0; i < misses.size(); ++i) {
      if (!is_seen(rows[frame][i])) continue;
      const Marker& marker = subject.markers[i];
      misses[i] += glm::distance(glm::dvec3(rows[frame][i]), subject.place_of(marker, posed)) /
                   (marker.error * static_cast<double>(rows.size()));
    }
  }
  return misses;
}

double refine_all(const Subject& subject, std::span<const Row> rows, std::span<Pose> poses) {
  PoseSolver solver(subject);
  double cost = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) cost += solver.refine(rows[i], poses[i]);
  return cost / static_cast<double>(rows.size());
}

// The unknowns are each stretch, each marker's offset, and then one frame's pose.
std::size_t offset_unknown(std::size_t marker) { return segment_count + 3 * marker; }

void add_frame(const Subject& subject, Row row, const Pose& pose, double weight,
               NormalEquations& equations) {
  const std::size_t first = offset_unknown(subject.markers.size());
  const Posed posed(subject.stretch, pose);
  std::vector<NormalEquations::Term> terms;
  const auto add_stretch = [&](Segment joint, double share) {
    const JointSpec& spec = joint_specs()[joint];
    terms.push_back({spec.length, posed.turn[spec.parent] * (share * spec.offset)});
  };
  equations.clear(first);
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!is_seen(row[i])) continue;
    const Marker& marker = subject.markers[i];
    const Segment segment = marker.landmark.segment;
    terms.clear();
    if (marker.landmark.share != 0) add_stretch(marker.landmark.toward, marker.landmark.share);
    for (Segment joint = segment; joint != pelvis; joint = joint_specs()[joint].parent)
      add_stretch(joint, 1);
    for (int axis = 0; axis < 3; ++axis)
      terms.push_back({offset_unknown(i) + axis, posed.turn[segment][axis]});
    const glm::dvec3 place = subject.place_of(marker, posed);
    PoseSolver::add_pose_terms(posed, segment, place, first, terms);
    const glm::dvec3 miss = glm::dvec3(row[i]) - place;
    equations.add(terms, miss, weight * PoseSolver::weight_of(marker, miss));
  }
  PoseSolver::add_joint_ranges(pose, first, weight, equations);
  equations.eliminate(first);
}

// Motion places a joint only across the axes that it turns about. Anatomy says the rest.
void add_usual_build(const Subject& subject, NormalEquations& equations) {
  constexpr double stretch_spread = 0.07;
  for (std::size_t i = 0; i < segment_count; ++i)
    equations.add(i, subject.size - subject.stretch[i],
                  std::pow(stretch_spread * subject.size, -2));
  for (std::size_t i = 0; i < subject.markers.size(); ++i) {
    const Marker& marker = subject.markers[i];
    const glm::dvec3 back = subject.size * marker.landmark.offset - marker.offset;
    for (int axis = 0; axis < 3; ++axis)
      equations.add(offset_unknown(i) + axis, back[axis], std::pow(marker.landmark.spread, -2));
  }
}

}  // namespace

double size_of_wearer(std::span<const Landmark> worn, std::span<const Row> rows) {
  constexpr double least_apart_m = 0.2, most_spread_m = 0.03;
  const Subject usual(worn, 1);
  const Posed rest(usual.stretch, Pose::at_rest());
  std::vector<double> ratios;
  for (std::size_t i = 0; i < worn.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double apart = glm::distance(usual.place_of(usual.markers[i], rest),
                                         usual.place_of(usual.markers[j], rest));
      if (!are_neighbours(worn[i], worn[j]) || apart < least_apart_m ||
          std::max(worn[i].spread, worn[j].spread) > most_spread_m)
        continue;
      for (const Row row : rows) {
        if (is_seen(row[i]) && is_seen(row[j]))
          ratios.push_back(glm::distance(row[i], row[j]) / apart);
      }
    }
  }
  return ratios.empty() ? 0 : median(std::move(ratios));
}

std::vector<Pose> poses_of(const Subject& subject, std::span<const Row> rows) {
  PoseSolver solver(subject);
  std::vector<Pose> poses(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) solver.search(rows[i], poses[i]);
  return poses;
}

std::vector<std::pair<std::size_t, std::size_t>> mend_exchanged_labels(Subject& subject,
                                                                       std::span<const Row> rows) {
  constexpr double suspect_miss = 2.5, least_gain = 15;
  constexpr std::size_t most_mended = 4;
  std::vector<std::pair<std::size_t, std::size_t>> mended;
  std::vector<Marker>& markers = subject.markers;
  while (mended.size() < most_mended) {
    std::vector<Pose> poses = poses_of(subject, rows);
    double least_cost = refine_all(subject, rows, poses) - least_gain;
    const std::vector<double> misses = mean_misses(subject, rows, poses);
    const std::size_t count = mended.size();
    for (std::size_t j = 0; j < markers.size(); ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        const Landmark &one = markers[i].landmark, &other = markers[j].landmark;
        const bool are_alike = are_neighbours(one, other) || one.segment == mirrored(other.segment);
        if (!are_alike || std::max(misses[i], misses[j]) < suspect_miss) continue;
        std::swap(markers[i], markers[j]);
        std::vector<Pose> trial = poses;
        const double cost = refine_all(subject, rows, trial);
        std::swap(markers[i], markers[j]);
        if (!(cost < least_cost)) continue;
        least_cost = cost;
        mended.resize(count);
        mended.emplace_back(i, j);
      }
    }
    if (mended.size() == count) break;
    std::swap(markers[mended.back().first], markers[mended.back().second]);
  }
  return mended;
}

bool attach_if_rigid(Subject& subject, Row points, std::span<const Pose> poses) {
  constexpr double farthest_m = 0.17, most_wander_m = 0.025;
  const std::size_t seen = count_seen(points);
  if (2 * seen <= points.size()) return false;
  PerSegment<glm::dvec3> means{};
  PerSegment<double> mean_squares{};
  for (std::size_t frame = 0; frame < points.size(); ++frame) {
    if (!is_seen(points[frame])) continue;
    const Posed posed(subject.stretch, poses[frame]);
    for (std::size_t i = 0; i < segment_count; ++i) {
      const glm::dvec3 local = posed.to_local(Segment{i}, points[frame]);
      means[i] += local / static_cast<double>(seen);
      mean_squares[i] += glm::dot(local, local) / static_cast<double>(seen);
    }
  }
  PerSegment<double> unlikeness{};  // under 1 will do
  unlikeness.fill(1);
  for (const Marker& marker : subject.markers) {  // a segment with none has no known pose
    const Segment i = marker.landmark.segment;
    unlikeness[i] =
        (mean_squares[i] - glm::dot(means[i], means[i])) / (most_wander_m * most_wander_m) +
        std::pow(subject.distance_to_bone(i, means[i]) / (farthest_m * subject.size), 2);
  }
  const auto best =
      static_cast<std::size_t>(std::ranges::min_element(unlikeness) - unlikeness.begin());
  if (!(unlikeness[best] < 1)) return false;
  subject.attach(Segment{best}, means[best]);
  return true;
}

// Gauss-Newton steps in the lengths and offsets, with each frame's pose eliminated.
void calibrate(Subject& subject, std::span<const Row> rows, std::span<Pose> poses) {
  // Skin slides in the same way in like poses, so many frames are worth only so many measurements.
  constexpr double independent_frames = 12;
  constexpr double error_on_bone_m = 0.01, error_on_flesh_m = 0.015;
  const double weight = std::min(1.0, independent_frames / static_cast<double>(rows.size()));
  const std::size_t count = offset_unknown(subject.markers.size());
  NormalEquations equations(count + PoseSolver::unknowns);
  for (int round = 0; round < 8; ++round) {
    for (Marker& marker : subject.markers) {
      const double last = marker.landmark.spread > 0.04 ? error_on_flesh_m : error_on_bone_m;
      if (round > 0) marker.error = std::max(marker.error / 2, last);
    }
    equations.clear();
    for (std::size_t i = 0; i < rows.size(); ++i)
      add_frame(subject, rows[i], poses[i], weight, equations);
    add_usual_build(subject, equations);
    const std::vector<double> step = equations.solve(count);
    if (!std::ranges::all_of(step, [](double x) { return std::isfinite(x); })) return;
    for (std::size_t i = 0; i < segment_count; ++i) {
      subject.stretch[i] =
          std::clamp(subject.stretch[i] + step[i], 0.5 * subject.size, 1.6 * subject.size);
    }
    for (std::size_t i = 0; i < subject.markers.size(); ++i) {
      for (int axis = 0; axis < 3; ++axis)
        subject.markers[i].offset[axis] += step[offset_unknown(i) + axis];
    }
    refine_all(subject, rows, poses);
  }
}

}  // namespace animac::markers
