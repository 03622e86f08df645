#pragma once

#include "core/motion/locomotion/phase_network.hpp"

namespace animac::locomotion {

// Finds how a network's squared error changes with its weights. Examples come in groups of one
// phase, so that the spline is evaluated once for them all.
class Backpropagation {
 public:
  // `network` must outlive this.
  explicit Backpropagation(const PhaseNetwork& network) : network_(network) {}

  // Both spans have a row for each example. Returns half the sum of the squared errors, and adds
  // its gradient to `gradient`, which is laid out as the weights are.
  double add_gradient(double phase, std::span<const float> inputs, std::span<const float> wanted,
                      std::span<float> gradient);

 private:
  void run_forward(std::size_t layer, std::size_t count);
  void run_backward(std::size_t layer, std::size_t count);

  const PhaseNetwork& network_;
  std::vector<float> weights_, slopes_, transposed_;  // at this phase
  // For each layer and example. A row of values ends in a 1, for the bias.
  std::array<std::vector<float>, PhaseNetwork::layers + 1> values_, errors_;
};

// Adam (Kingma and Ba, 2015), with decoupled weight decay.
class Adam {
 public:
  explicit Adam(std::size_t size) : means_(size), squares_(size) {}

  // Also clears the gradient.
  void step(std::span<float> weights, std::span<float> gradient, double rate);

 private:
  std::vector<float> means_, squares_;
  int steps_ = 0;
};

}  // namespace animac::locomotion
