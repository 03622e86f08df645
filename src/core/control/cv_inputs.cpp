#include "core/control/cv_inputs.hpp"

#include "core/base/maths.hpp"

namespace animac {
namespace {

// As fractions of full scale. On a ±10 V input a gate opens at 2 V and closes at 1 V.
constexpr float opens_at = 0.2F;
constexpr float closes_at = 0.1F;
constexpr double noise_floor = 0.005;  // an unplugged input stays within this
constexpr double least_move = 2e-4;
constexpr double smooth_s = 0.001;

}  // namespace

std::span<const ControlInput> CvInputs::process_audio(const AudioBlock& block,
                                                      CvInputSet wired) noexcept {
  inputs_.clear();
  const double smoothing = 1 - decay(1 / block.rate_hz, smooth_s);
  for (std::size_t input = 0; input < cv_inputs_.size(); ++input) {
    if (!wired[input]) continue;
    CvInput& jack = cv_inputs_[input];
    for (std::size_t i = 0; i < block.frames(); ++i) {
      const float sample = block.at(i, input);
      jack.level += smoothing * (sample - jack.level);
      if (jack.open == (sample > (jack.open ? closes_at : opens_at))) continue;
      jack.open = !jack.open;
      inputs_.push_back({.source = Source::gate,
                         .number = static_cast<int>(input) + 1,
                         .position = jack.open ? 127 : 0,
                         .time_s = block.time_s(i)});
    }
    if (std::abs(jack.level) < 1e-20) jack.level = 0;  // avoids subnormal numbers
  }
  return inputs_;
}

std::span<const ControlInput> CvInputs::changes(double time_s) noexcept {
  inputs_.clear();
  for (int number = 1; CvInput& jack : cv_inputs_) {
    if (std::abs(jack.level - jack.last_reported) > (jack.awake ? least_move : noise_floor)) {
      jack.awake = true;
      jack.last_reported = jack.level;
      inputs_.push_back({.source = Source::voltage,
                         .number = number,
                         .level = static_cast<float>(jack.level),
                         .time_s = time_s});
    }
    ++number;
  }
  return inputs_;
}

}  // namespace animac
