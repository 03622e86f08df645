#pragma once

#include "app/view/virtual_scope.hpp"
#include "ui/controls/scope_view.hpp"
#include "ui/panel/live_panel_model.hpp"
#include "ui/panel/window.hpp"

namespace animac {

// The virtual scope's picture of what plays, and the projector that shows it. For the main thread.
class LivePicture {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::microseconds period{16667};

  LivePicture(const ScreenLook& look, std::optional<ScopeFaults> faults);

  ScopeView scope;
  std::unique_ptr<Window> projector;  // or null

  // Makes the next picture, at least this many pixels across, and shows it on the projector.
  void update(LivePanelModel& model, int size);
  // The same, without the model and the app, which may be in use.
  void update_alone();

  // When the next picture is wanted. On a slow machine it is later, to leave time for other work.
  Clock::time_point due() const noexcept { return std::max(began_ + period, ended_ + period / 4); }
  Clock::time_point began() const noexcept { return began_; }

 private:
  void project();

  std::optional<ScopeFaults> faults_;
  unsigned open_count_ = 0;  // the host that it shows; 0 for a calibration or none
  std::shared_ptr<Tap> tap_;
  Clock::time_point began_, ended_;  // the last picture
  bool was_alone_ = false;           // it was made by `update_alone`
};

}  // namespace animac
