#include "load/import/markers/subject.hpp"

#include <algorithm>

namespace animac::markers {

Subject::Subject(std::span<const Landmark> worn, double scale) : size(scale) {
  constexpr double unknown_build_m = 0.02;
  stretch.fill(size);
  for (const Landmark& landmark : worn) {
    markers.push_back(
        {landmark, size * landmark.offset, std::hypot(landmark.spread, unknown_build_m)});
  }
}

void Subject::attach(Segment segment, const glm::dvec3& offset) {
  markers.push_back(
      {{.segment = segment, .offset = offset / size, .spread = 0.08, .is_common = false},
       offset,
       0.04});
}

glm::dvec3 Subject::place_of(const Marker& marker, const Posed& posed) const {
  const Landmark& at = marker.landmark;
  const glm::dvec3 local = at.share * joint_offset(stretch, at.toward) + marker.offset;
  return posed.place[at.segment] + posed.turn[at.segment] * local;
}

double Subject::distance_to_bone(Segment segment, const glm::dvec3& local) const {
  glm::dvec3 end = size * joint_specs()[segment].tip;
  if (end == glm::dvec3(0)) end = joint_offset(stretch, segment == pelvis ? chest : segment + 1);
  return glm::distance(local,
                       end * std::clamp(glm::dot(local, end) / glm::dot(end, end), 0.0, 1.0));
}

}  // namespace animac::markers
