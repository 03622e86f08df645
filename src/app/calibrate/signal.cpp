#include "app/calibrate/signal.hpp"

namespace animac {

CalibrationSignal::CalibrationSignal(const OutputSetup& setup)
    : channels_(setup.routing.channels()),
      output_(setup),
      config_({TestPattern::border, setup.profile}) {
  for (std::size_t i = 0; i < frames_.size(); ++i) {
    for (const BeamPoint& spot : draw_test_pattern(static_cast<TestPattern>(i), setup.rate_hz)) {
      frames_[i].x.push_back(spot.x);
      frames_[i].y.push_back(spot.y);
      frames_[i].z.push_back(spot.light);
    }
  }
  silence_.resize(frames_[0].x.size());
}

void CalibrationSignal::show(TestPattern pattern, const ScopeProfile& profile) noexcept {
  config_.draft() = {pattern, profile};
  config_.publish();
}

bool CalibrationSignal::darken() noexcept {
  stopping_ = true;
  return dark_frames_ >= 2;  // a whole dark frame is out, which also flushes any Z delay
}

void CalibrationSignal::process(std::span<float> out) noexcept ANIMAC_NONBLOCKING {
  const auto width = static_cast<std::size_t>(channels_);
  while (out.size() >= width) {
    if (position_ == silence_.size()) next_frame();
    const Frame& frame = frames_[static_cast<std::size_t>(pattern_)];
    const std::size_t size = std::min(out.size() / width, silence_.size() - position_);
    output_.process({&frame.x[position_], &frame.y[position_], &frame.z[position_], silence_.data(),
                     silence_.data(), size},
                    out.first(size * width));
    out = out.subspan(size * width);
    position_ += size;
  }
}

void CalibrationSignal::next_frame() noexcept {
  position_ = 0;
  if (config_.changed()) {
    const Config& config = config_.latest();
    pattern_ = config.pattern;
    output_.set_profile(config.profile);
  }
  if (stopping_) {
    pattern_ = TestPattern::border;
    ++dark_frames_;
  }
}

}  // namespace animac
