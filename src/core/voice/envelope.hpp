#pragma once

#include <algorithm>
#include <cmath>

#include "core/base/declicker.hpp"

namespace animac {

// An ADSR envelope that can be moved on by any step of time. The attack is straight. The decay and
// the release fall as an exponential does, but arrive in exactly their time.
class Envelope {
 public:
  struct Times {
    double attack_s = 0;
    double decay_s = 0;
    double release_s = 0;
  };

  // Each goes on from this level.
  void start(float level) noexcept { enter(Stage::attack, level); }
  void release(float level) noexcept { enter(Stage::release, level); }
  void choke(float level) noexcept { enter(Stage::choke, level); }

  void advance(double step_s, const Times& times) noexcept {
    if (stage_ == Stage::idle) return;
    progress_ += step_s / length_s(times);
    if (progress_ < 1) return;
    if (stage_ == Stage::attack) {
      const double over_s = (progress_ - 1) * length_s(times);
      enter(Stage::decay, 1);
      progress_ = std::min(over_s / length_s(times), 1.0);
    } else if (stage_ == Stage::decay) {
      progress_ = 1;
    } else {
      enter(Stage::idle, 0);
    }
  }

  float level(float sustain) const noexcept {
    const auto progress = static_cast<float>(progress_);
    // clang-format off
    switch (stage_) {
      case Stage::attack:  return mix(from_, 1.0F, progress);
      case Stage::decay:   return mix(sustain, 1.0F, fall(progress));
      case Stage::release: return from_ * fall(progress);
      case Stage::choke:   return from_ * smoothstep(1 - progress);
      default:             return 0;
    }
    // clang-format on
  }

  bool is_idle() const noexcept { return stage_ == Stage::idle; }
  bool is_choked() const noexcept { return stage_ == Stage::choke; }

 private:
  enum class Stage { idle, attack, decay, release, choke };

  static float fall(float progress) noexcept {
    constexpr float steepness = 4;
    return progress < 1 ? std::expm1(steepness * (1 - progress)) / std::expm1(steepness) : 0;
  }

  // Any quicker would click.
  double length_s(const Times& times) const noexcept {
    if (stage_ == Stage::attack) return std::max(times.attack_s, 0.001);
    if (stage_ == Stage::choke) return declick_s;
    return std::max(stage_ == Stage::decay ? times.decay_s : times.release_s, declick_s);
  }

  void enter(Stage stage, float level) noexcept {
    stage_ = stage;
    from_ = level;
    progress_ = 0;
  }

  Stage stage_ = Stage::idle;
  float from_ = 0;
  double progress_ = 0;
};

}  // namespace animac
