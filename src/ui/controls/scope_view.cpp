#include "ui/controls/scope_view.hpp"

#include <algorithm>

namespace animac {

void ScopeView::configure(const std::optional<ScreenSetup>& setup) {
  screen_.reset();
  shown_.reset();
  picture_.clear();
  if (setup) screen_.emplace(*setup, min_picture_size, live_afterglow_s);
}

void ScopeView::update(std::span<const float> samples, int wanted_size) {
  constexpr int finest =
      1080;  // the spot is then two pixels wide, and a larger window stretches it
  if (!screen_) return;
  screen_->resize(std::clamp(wanted_size, min_picture_size, finest));
  if (shown_ != look) screen_->set_look(shown_.emplace(look));
  screen_->set_period(period_s);
  screen_->feed(samples);
  picture_.resize(static_cast<std::size_t>(size()) * size());
  screen_->paint(picture_);
}

}  // namespace animac
