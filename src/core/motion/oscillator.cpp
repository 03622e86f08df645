#include "core/motion/oscillator.hpp"

#include <algorithm>
#include <utility>

#include "core/motion/wave.hpp"

namespace animac {

OscillatorBank::OscillatorBank(const ParamTable& params, std::vector<Oscillator> oscillators)
    : params_(params), oscillators_(std::move(oscillators)), phases_(oscillators_.size()) {
  for (const Oscillator& oscillator : oscillators_) {
    for (const ParamId target : oscillator.targets) {
      const std::string_view path = params.spec(target).path;
      affects_timing_ |=
          path == "clock.refresh" || path == "oscillator.*.rate" || path == "oscillator.*.beats";
    }
  }
}

void OscillatorBank::add_to(Values& values, double time_s,
                            const BeatPosition& beat_position) noexcept ANIMAC_NONBLOCKING {
  for (std::size_t i = 0; i < oscillators_.size(); ++i) {
    const auto value = [&](OscillatorParam param) -> double {
      const ParamId id = params_.id(param, i);
      return params_.spec(id).constrain(values[id]);
    };
    const auto turns = [&](OscillatorParam param) {
      return std::clamp(value(param) / 360, -1e9, 1e9);
    };
    const auto shape = static_cast<Shape>(static_cast<int>(value("oscillator.*.shape")));
    const double depth = value("oscillator.*.depth");
    const double spread = turns("oscillator.*.spread");
    constexpr double shortest_beats = 1.0 / 64;
    const double beats = value("oscillator.*.beats");
    const auto& [targets, seed, gains, bpm] = oscillators_[i];
    const double rate = beats > 0 ? 1 / std::max(beats, shortest_beats)
                                  : value("oscillator.*.rate") * (bpm > 0 ? 60 / bpm : 1);
    double cycles = turns("oscillator.*.phase") +
                    phases_[i].advance(time_s, beat_position, beats > 0 || bpm > 0, rate);
    for (std::size_t n = 0; n < targets.size(); ++n) {
      const double swing = depth * wave(shape, cycles, seed) * (gains.empty() ? 1 : gains[n]);
      values[targets[n]] = static_cast<float>(values[targets[n]] + swing);
      cycles += spread;
    }
  }
}

void OscillatorBank::archive(StateArchive& state) {
  for (std::size_t i = 0; i < phases_.size(); ++i) {
    if (state.open_parameter("phase", params_.id("oscillator.*.rate", i)))
      phases_[i].archive(state);
  }
}

}  // namespace animac
