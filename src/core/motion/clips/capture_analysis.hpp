#pragma once

#include <memory>
#include <optional>

#include "core/motion/clips/body.hpp"
#include "core/motion/clips/capture.hpp"

namespace animac {

// Data computed once from a capture. Positions are in the file's units, and in animac's axes.
struct CaptureAnalysis {
  // `up` is 0, 1 or 2 for the file's X, Y or Z; with none it is guessed.
  explicit CaptureAnalysis(std::shared_ptr<const Capture> motion, std::optional<int> up = {});

  // Frame numbers, spread evenly through the capture.
  std::vector<double> sampled_frames() const;
  void sample(double frame, std::span<Capture::Placed> placed) const noexcept;

  // The body's position on the ground, with the sway of its steps smoothed out.
  glm::dvec3 path_at(double frame) const noexcept;

  // From the axes of a joint's parent to those of a bone that ends at it.
  glm::dquat basis(std::size_t joint) const;

  std::shared_ptr<const Capture> capture;
  std::vector<glm::dvec3> offsets;  // each joint's mean offset, in its parent's axes
  std::vector<double> lengths;      // each joint's mean length
  Body body;
  glm::dquat stand{1, 0, 0, 0};  // makes it upright, and facing the eye at first
  double floor = 0;
  glm::dvec3 middle{0};  // of its path

 private:
  std::vector<Body::Node> measure();
  void find_up_axis(std::optional<int> up);
  void find_floor();
  void trace_path();

  std::vector<glm::dvec3> path_;
  double knot_frames_ = 1;
};

}  // namespace animac
