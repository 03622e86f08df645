#pragma once

#include <algorithm>
#include <array>

namespace animac {

// The four joints that move a point the most, in no order. An unused place has a weight of 0.
struct StrongestWeights {
  std::array<int, 4> joints{};
  std::array<float, 4> weights{};

  void add(int joint, float weight) {
    const auto weakest =
        static_cast<std::size_t>(std::ranges::min_element(weights) - weights.begin());
    if (!(weight > weights[weakest])) return;
    joints[weakest] = joint;
    weights[weakest] = weight;
  }

  float sum() const { return weights[0] + weights[1] + weights[2] + weights[3]; }
};

}  // namespace animac
