#pragma once

#include "core/motion/solve/skeleton.hpp"

namespace animac {

// How far each solver has leave to move what a tape has given: wholly if it is armed, or if all
// that it moves is. With no tape, all have.
class SolverWeights {
 public:
  SolverWeights() = default;
  // `weights` says how far each value is the hands', and `live` what they would make it.
  SolverWeights(std::span<const float> weights, std::span<const float> live) noexcept
      : weights_(weights), live_(live) {}

  double of_param(ParamId id) const noexcept { return weights_.empty() ? 1 : weights_[id]; }

  // `row` stands for each of the bones.
  template <const auto& Rows>
  double of(MemberIds<Rows> solver, std::span<const std::size_t> bones,
            std::size_t row = phi_row) const noexcept {
    double least = 1;
    for (const std::size_t bone : bones) least = std::min(least, of_param(row_id(bone, row)));
    return std::max(least, of_param(solver.first));
  }

  // Takes a value so far back from the tape's to the hands'.
  void blend_to_live(const ParamTable& params, ParamId id, double share,
                     Values& values) const noexcept {
    if (id >= live_.size()) return;
    const ParamSpec& row = params.spec(id);
    const double way = double{live_[id]} - values[id];
    values[id] =
        row.constrain(values[id] + share * (row.wrap == Wrap::none ? way : centred_deg(way)));
  }

 private:
  std::span<const float> weights_, live_;
};

}  // namespace animac
