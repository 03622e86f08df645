#include "motion/oscillator.hpp"

#include <utility>

#include "base/maths.hpp"

namespace animac {

OscillatorBank::OscillatorBank(const ParamTable& params, std::vector<Oscillator> oscillators)
    : params_(params), oscillators_(std::move(oscillators)), phases_(oscillators_.size()) {
  for (const Oscillator& oscillator : oscillators_) {
    for (const ParamId target : oscillator.targets) {
      bends_time_ |=
          target == param_id("clock.refresh") || params.spec(target).path == "oscillator.*.rate";
    }
  }
}

void OscillatorBank::add_to(Values& values, double time_s) noexcept ANIMAC_NONBLOCKING {
  for (std::size_t i = 0; i < oscillators_.size(); ++i) {
    const auto value = [&](OscillatorParam param) -> double {
      const ParamId id = params_.id(param, i);
      return params_.spec(id).admit(values[id]);
    };
    Phase& phase = phases_[i];
    double cycles = phase.cycles_at(time_s);
    cycles -= std::floor(cycles);
    if (const double rate_hz = value("oscillator.*.rate"); rate_hz != phase.rate_hz) {
      phase = {time_s, cycles, rate_hz};
    }
    const double swing =
        value("oscillator.*.depth") * std::sin(radians(360 * cycles + value("oscillator.*.phase")));
    for (const ParamId target : oscillators_[i].targets) {
      values[target] = static_cast<float>(values[target] + swing);
    }
  }
}

}  // namespace animac
