#pragma once

#include "load/import/markers/landmarks.hpp"

namespace animac::markers {

struct Marker {
  Landmark landmark;
  glm::dvec3 offset;  // in place of the landmark's
  double error;       // how far from there it is expected to be seen, in metres
};

// The person who was captured: their bones' lengths, and where their markers are.
struct Subject {
  // One of the usual build, `scale` times the usual size, with a marker on each landmark.
  Subject(std::span<const Landmark> worn, double scale);

  // Adds a marker that is on no landmark.
  void attach(Segment segment, const glm::dvec3& offset);

  glm::dvec3 place_of(const Marker& marker, const Posed& posed) const;
  // The distance from a point in a segment's axes to its bone.
  double distance_to_bone(Segment segment, const glm::dvec3& local) const;

  double size;
  PerSegment<double> stretch;
  std::vector<Marker> markers;  // in the order of a take's columns
};

}  // namespace animac::markers
