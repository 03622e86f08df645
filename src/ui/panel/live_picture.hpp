#pragma once

#include "app/view/virtual_scope.hpp"
#include "ui/controls/scope_view.hpp"
#include "ui/panel/live_panel_model.hpp"
#include "ui/panel/window.hpp"

namespace animac {

// The virtual scope's picture of what plays, and the projector that shows it. For the main thread.
class LivePicture {
 public:
  LivePicture(const ScreenLook& look, std::optional<ScopeFaults> faults);

  ScopeView scope;
  std::unique_ptr<Window> projector;  // or null

  // Makes the next picture, at least this many pixels across, and shows it on the projector.
  void update(LivePanelModel& model, int size);
  // The same, while another thread is using the model and the app.
  void update_alone();

 private:
  void project();

  std::optional<ScopeFaults> faults_;
  unsigned open_count_ = 0;  // the host that it shows; 0 for a calibration or none
  std::shared_ptr<Tap> tap_;
};

}  // namespace animac
