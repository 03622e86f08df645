#include "core/voice/speaker_filter.hpp"

namespace animac {
namespace {

constexpr double high_pass_hz = 16;
constexpr double low_pass_hz = 18000;  // also so that a monitor at 48 kHz does not alias
constexpr double headroom = 0.5;       // a single note never reaches the limiter
constexpr float speaker_ceiling = 0.89F;
constexpr float levelled_peak = 0.6F;
constexpr double levelling_s = 0.003;

}  // namespace

// The corner is a share of the sample rate.
void SpeakerFilter::Section::tune(double corner, double resonance_damping) noexcept {
  const double tuning = std::tan(std::numbers::pi * corner);
  damping = resonance_damping;
  const double scale = 1 / (1 + tuning * (tuning + damping));
  gains = {scale, tuning * scale, tuning * tuning * scale};
}

inline SpeakerFilter::Section::Outputs SpeakerFilter::Section::process(
    const glm::dvec2& in) noexcept {
  const glm::dvec2 gap = in - low;
  const glm::dvec2 passed_band = gains[0] * band + gains[1] * gap;
  const glm::dvec2 passed_low = (low + gains[1] * band) + gains[2] * gap;
  band = 2.0 * passed_band - band;
  low = 2.0 * passed_low - low;
  return {passed_low, in - damping * passed_band - passed_low};
}

// Both are Butterworth filters.
SpeakerFilter::SpeakerFilter(double rate_hz) noexcept
    : has_ultrasound_(rate_hz > 50000),
      leveller_(rate_hz, levelled_peak),
      levelling_step_(1 - decay(1 / rate_hz, levelling_s)),
      limiter_(rate_hz, speaker_ceiling),
      gate_step_(static_cast<float>(1 / (declick_s * rate_hz))) {
  high_pass_.tune(high_pass_hz / rate_hz, std::numbers::sqrt2);
  for (double pole = 1; Section& section : low_pass_) {
    section.tune(low_pass_hz / rate_hz, 2 * std::cos(std::numbers::pi * pole / 16));
    pole += 2;
  }
}

// Each loop is short enough for the processor to overlap its samples.
void SpeakerFilter::process(std::span<StereoSample> sound) noexcept {
  filter(sound);
  limit(sound);
}

void SpeakerFilter::filter(std::span<StereoSample> sound) noexcept {
  for (auto& [left, right] : sound) {
    if (left != 0 || right != 0) {
      gate_ = gate_ > 0 ? std::min(gate_ + gate_step_, 1.0F) : 1;
    } else if (gate_ > gate_step_) {
      gate_ -= gate_step_;
    } else {
      gate_ = left = right = 0;
      high_pass_.band = high_pass_.low = glm::dvec2(0);
      for (Section& section : low_pass_) section.band = section.low = glm::dvec2(0);
      continue;
    }
    glm::dvec2 passed = high_pass_.process({left, right}).high;
    if (has_ultrasound_) {
      for (Section& section : low_pass_) passed = section.process(passed).low;
    }
    passed *= headroom * smoothstep(gate_);
    left = static_cast<float>(passed.x);
    right = static_cast<float>(passed.y);
  }
}

void SpeakerFilter::limit(std::span<StereoSample> sound) noexcept {
  for (StereoSample& sample : sound) {
    double gain = leveller_.gain_for(sample);
    for (double& pole : levelled_) gain = pole += levelling_step_ * (gain - pole);
    for (float& side : sample) side = static_cast<float>(side * gain);
  }
  for (StereoSample& sample : sound) sample = limiter_.process(sample);
}

}  // namespace animac
