#include "motion/oscillator.hpp"

#include <algorithm>
#include <utility>

#include "motion/wave.hpp"

namespace animac {

OscillatorBank::OscillatorBank(const ParamTable& params, std::vector<Oscillator> oscillators)
    : params_(params), oscillators_(std::move(oscillators)), phases_(oscillators_.size()) {
  for (const Oscillator& oscillator : oscillators_) {
    for (const ParamId target : oscillator.targets) {
      const std::string_view path = params.spec(target).path;
      bends_time_ |=
          path == "clock.refresh" || path == "oscillator.*.rate" || path == "oscillator.*.beats";
    }
  }
}

double OscillatorBank::Phase::advance(double time_s, const Bar& bar, double rate_hz,
                                      double cycle_beats) noexcept {
  constexpr double shortest_beats = 1.0 / 64;
  const bool locked = cycle_beats > 0;
  const double new_rate = locked ? 1 / std::max(cycle_beats, shortest_beats) : rate_hz;
  if (leaps < 0 || (locked && leaps != bar.leaps)) *this = {.in_beats = locked, .rate = new_rate};
  leaps = bar.leaps;

  const double cycles = cycles_then + rate * ((in_beats ? bar.beats : time_s) - since);
  if (locked != in_beats || new_rate != rate)
    *this = {locked, locked ? bar.beats : time_s, cycles, new_rate, leaps};
  return cycles;
}

void OscillatorBank::add_to(Values& values, double time_s, const Bar& bar) noexcept
    ANIMAC_NONBLOCKING {
  for (std::size_t i = 0; i < oscillators_.size(); ++i) {
    const auto value = [&](OscillatorParam param) -> double {
      const ParamId id = params_.id(param, i);
      return params_.spec(id).admit(values[id]);
    };
    const auto turns = [&](OscillatorParam param) {
      return std::clamp(value(param) / 360, -1e9, 1e9);
    };
    const auto shape = static_cast<Shape>(static_cast<int>(value("oscillator.*.shape")));
    const double depth = value("oscillator.*.depth");
    const double spread = turns("oscillator.*.spread");
    double cycles =
        turns("oscillator.*.phase") +
        phases_[i].advance(time_s, bar, value("oscillator.*.rate"), value("oscillator.*.beats"));
    for (const ParamId target : oscillators_[i].targets) {
      values[target] =
          static_cast<float>(values[target] + depth * wave(shape, cycles, oscillators_[i].seed));
      cycles += spread;
    }
  }
}

}  // namespace animac
