#pragma once

#include <memory>
#include <optional>

#include "core/motion/clips/body.hpp"
#include "core/motion/clips/capture.hpp"

namespace animac {

// What is worked out once about a capture. Its places are in the file's units, and in our axes.
struct CaptureAnalysis {
  // `up` is 0, 1 or 2 for the file's X, Y or Z; with none it is guessed.
  explicit CaptureAnalysis(std::shared_ptr<const Capture> motion, std::optional<int> up = {});

  // Some frames, spread evenly through it.
  std::vector<double> sampled_frames() const;
  void sample(double frame, std::span<Capture::Placed> placed) const noexcept;

  // Where the body is over the ground, with the sway of its steps taken out.
  glm::dvec3 path_at(double frame) const noexcept;

  // From the axes of a joint's parent to those of a bone that ends at it.
  glm::dquat basis(std::size_t joint) const;

  std::shared_ptr<const Capture> capture;
  std::vector<glm::dvec3> offsets;  // each joint's usual one, in its parent's axes
  std::vector<double> lengths;      // the mean of each
  Body body;
  glm::dquat stand{1, 0, 0, 0};  // sets it upright, and facing the eye as it starts
  double floor = 0;
  glm::dvec3 middle{0};  // of its path

 private:
  std::vector<Body::Node> measure();
  void find_up_axis(std::optional<int> up);
  void trace_path();

  std::vector<glm::dvec3> path_;
  double knot_frames_ = 1;
};

}  // namespace animac
