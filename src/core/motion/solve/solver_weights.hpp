#pragma once

#include "core/base/state_archive.hpp"
#include "core/motion/solve/skeleton.hpp"

namespace animac {

// How far each solver may change the values from a tape: fully if the solver is armed, or if all
// that it moves is. With no tape, every weight is 1.
class SolverWeights {
 public:
  SolverWeights() = default;
  // `weights` is each parameter's mix from tape (0) to live (1), and `live` holds the live values.
  SolverWeights(std::span<const float> weights, std::span<const float> live) noexcept
      : weights_(weights), live_(live) {}

  double of_param(ParamId id) const noexcept { return weights_.empty() ? 1 : weights_[id]; }

  // Each bone is represented by its parameter in `row`.
  template <const auto& Rows>
  double of(MemberIds<Rows> solver, std::span<const std::size_t> bones,
            std::size_t row = phi_row) const noexcept {
    double least = 1;
    for (const std::size_t bone : bones) least = std::min(least, of_param(row_id(bone, row)));
    return std::max(least, of_param(solver.first));
  }

  // Blends a parameter from its taped value toward its live value by `share`.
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
