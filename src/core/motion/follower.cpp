#include "core/motion/follower.hpp"

#include <utility>

#include "core/base/maths.hpp"

namespace animac {
namespace {

constexpr double hop_s = 0.002;
constexpr double power_s = 0.012;  // long enough to smooth a bass note's ripple

// An onset is a rise to `onset_rise` times the average power, above the noise of a quiet input.
constexpr double usual_s = 0.15;
constexpr double onset_rise = 2.5;
constexpr double quietest_onset = 0.02;
constexpr double closest_onsets_s = 0.07;

}  // namespace

FollowerBank::FollowerBank(const ParamTable& params, std::vector<Follower> followers)
    : params_(params), followers_(std::move(followers)), detectors_(followers_.size()) {}

FollowerBank::Filter::Outputs FollowerBank::Filter::process(double in, double tuning) noexcept {
  const double damping = std::numbers::sqrt2 + tuning;
  const double high = (in - damping * band - low) * (1 / (1 + tuning * damping));
  const double passed_band = band + tuning * high;
  const double passed_low = low + tuning * passed_band;
  band = passed_band + tuning * high;
  low = passed_low + tuning * passed_band;
  return {passed_low, high};
}

void FollowerBank::Detector::process(const Follower& follower, const AudioBlock& block) noexcept {
  const auto tuning = [&](double hz) {
    return std::tan(std::numbers::pi * std::min(hz / block.rate_hz, 0.49));
  };
  const double low = tuning(follower.low_hz);
  const double high = tuning(follower.high_hz);
  const double smoothing = 1 - decay(1 / block.rate_hz, power_s);
  const int hop_length = std::max(static_cast<int>(hop_s * block.rate_hz), 1);
  const std::size_t left = follower.input > 0 ? follower.input - 1 : 0;
  const std::size_t right = follower.input > 0 || block.channels == 1 ? left : 1;

  for (std::size_t i = 0; i < block.frames(); ++i) {
    double sample = gain * (block.at(i, left) + block.at(i, right)) / 2;
    if (low > 0) sample = filters[1].process(filters[0].process(sample, low).high, low).high;
    if (high > 0) sample = filters[3].process(filters[2].process(sample, high).low, high).low;
    power += smoothing * (sample * sample - power);
    if (++hop_samples < hop_length) continue;
    hop_samples = 0;
    hop(follower.onsets, hop_length / block.rate_hz);
  }
}

void FollowerBank::Detector::approach(double goal, double step_s) noexcept {
  envelope = goal + (envelope - goal) * decay(step_s, goal > envelope ? attack_s : release_s);
}

void FollowerBank::Detector::hop(bool onsets, double step_s) noexcept {
  const double level = std::min(std::sqrt(2 * power), 1.0);  // a sine's amplitude
  approach(onsets ? 0 : level, step_s);

  since_onset_s += step_s;
  const bool was_rising =
      std::exchange(rising, power > onset_rise * usual_power && level > quietest_onset);
  if (onsets && rising && !was_rising && since_onset_s > closest_onsets_s) {
    envelope = onset = 1;
    since_onset_s = 0;
  }
  usual_power = power + (usual_power - power) * decay(step_s, usual_s);

  // In silence these would decay to subnormal numbers, which are slow.
  const auto flush = [](double& state) { state = std::abs(state) < 1e-20 ? 0 : state; };
  for (double* state : {&power, &usual_power, &envelope}) flush(*state);
  for (Filter& filter : filters) {
    flush(filter.band);
    flush(filter.low);
  }
}

void FollowerBank::process_audio(const AudioBlock& block) noexcept ANIMAC_NONBLOCKING {
  for (std::size_t i = 0; i < detectors_.size(); ++i) {
    if (followers_[i].note_signal == nullptr) detectors_[i].process(followers_[i], block);
  }
}

void FollowerBank::add_to(Values& values, const NoteSignals& note, double step_s) noexcept
    ANIMAC_NONBLOCKING {
  for (std::size_t i = 0; i < detectors_.size(); ++i) {
    const auto value = [&](FollowerParam param) -> double {
      const ParamId id = params_.follower_id(param, i);
      return params_.spec(id).constrain(values[id]);
    };
    Detector& detector = detectors_[i];
    detector.gain = value("follower.*.gain");
    detector.attack_s = value("follower.*.attack");
    detector.release_s = value("follower.*.release");
    const Follower& follower = followers_[i];
    if (follower.note_signal != nullptr)
      detector.approach(detector.gain * (note.*follower.note_signal), step_s);
    const double onset = std::exchange(detector.onset, 0);
    const double swing = value("follower.*.depth") *
                         (onset > 0 ? std::max(detector.envelope, onset) : detector.envelope);
    for (std::size_t n = 0; n < follower.targets.size(); ++n) {
      float& target = values[follower.targets[n]];
      target =
          static_cast<float>(target + swing * (follower.gains.empty() ? 1 : follower.gains[n]));
    }
  }
}

void FollowerBank::archive(StateArchive& state) {
  for (std::size_t i = 0; i < detectors_.size(); ++i) {
    if (!state.open_parameter("envelope", params_.follower_id("follower.*.depth", i))) continue;
    Detector& detector = detectors_[i];
    state(detector.envelope, detector.power, detector.usual_power, detector.since_onset_s,
          detector.rising, detector.onset, detector.gain, detector.attack_s, detector.release_s);
    for (Filter& filter : detector.filters) state(filter.band, filter.low);
    state.bounded(detector.hop_samples, 0, 1 << 20);
    detector.power = std::max(detector.power, 0.0);  // its root is taken
  }
}

}  // namespace animac
