#include "ui/panel/live_picture.hpp"

#include <algorithm>
#include <utility>

namespace animac {

LivePicture::LivePicture(const ScreenLook& look, std::optional<ScopeFaults> faults)
    : faults_(faults) {
  scope.look = look;
}

void LivePicture::update(LivePanelModel& model, int size) {
  const Clock::time_point now = Clock::now();
  const bool has_fresh_one = std::exchange(was_alone_, false) && now < due();
  LiveApp& app = model.app;
  std::span<const float> samples;
  scope.period_s.reset();
  tap_.reset();
  if (Calibration* calibration = app.calibration()) {
    if (std::exchange(open_count_, 0) != 0 || !calibration->has_picture()) scope.configure({});
    if (calibration->has_picture() && scope.size() == 0)
      scope.configure(calibration->picture_setup());
    if (calibration->has_picture()) samples = calibration->take_samples();
  } else {
    if (std::exchange(open_count_, app.open_count()) != app.open_count())
      scope.configure(virtual_scope(model.host().setup(), faults_));
    if (model.host().setup().slow == 1) scope.period_s = whole_picture_s(model.frame().values);
    tap_ = model.host().playback().tap();
    if (has_fresh_one && !scope.picture().empty()) return;
    samples = tap_->take();
  }
  began_ = now;
  const PixelSize projected = projector ? projector->pixels() : PixelSize{};
  scope.update(samples, std::max(size, std::min(projected.width, projected.height)));
  project();
}

void LivePicture::update_alone() {
  was_alone_ = true;
  began_ = Clock::now();
  if (tap_) scope.update(tap_->take(), scope.size());
  project();
}

// The audience sees only the figure: no pattern and no message.
void LivePicture::project() {
  if (projector)
    projector->show_picture_only(
        open_count_ != 0 ? scope.picture() : std::span<const std::uint32_t>{}, scope.size());
  ended_ = Clock::now();
}

}  // namespace animac
