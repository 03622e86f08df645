#pragma once

#include <optional>

#include "load/import/markers/assignment.hpp"
#include "load/import/markers/subject.hpp"

// Telling which unlabelled point is which marker, from where it lies on a body.
namespace animac::markers {

inline constexpr std::size_t max_cloud_points = 128;

// The points that are seen in a frame, or as many as can be matched of those nearest to `middle`.
std::vector<glm::vec3> cloud_of(Row row, const glm::vec3& middle);
// The median of each coordinate of the points that are seen.
glm::vec3 middle_of(Row row);

struct Match {
  std::vector<Pair> pairs;  // each is a point, and then its marker
  double cost = 0;          // the lower the likelier; 0 if nothing matches
};

// Matches points to markers and fits the poses to those, in turns. A point has the same place in
// every row. `blur_m` is how far out the poses may be at first.
Match match_markers(const Subject& subject, std::span<const Row> rows, std::span<Pose> poses,
                    double blur_m);

// A frame in which the subject is recognised.
struct Recognition {
  std::size_t frame;
  Pose pose;
  Subject subject;
  std::vector<glm::vec3> points;  // one for each marker
};

// Looks for a whole person who stands with their arms down, out or bent: in the first frame, and in
// case that is not so, in others.
std::optional<Recognition> find_known_pose(const Take& take);

}  // namespace animac::markers
