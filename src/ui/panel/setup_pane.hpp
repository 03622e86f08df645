#pragma once

#include <future>

#include "ui/panel/live_panel_model.hpp"
#include "ui/panel/tracker_pane.hpp"

namespace animac {

// The audio device, its routing and the controllers. Nothing changes until it is applied.
class SetupPane {
 public:
  void draw(LivePanelModel& model);
  // A short cut for other pages: a button that picks the loudspeakers, and applies them at once.
  void draw_listen_button(LivePanelModel& model);

 private:
  void refresh(LivePanelModel& model);
  void look_again(LivePanelModel& model);
  void finish_scan(LivePanelModel& model);
  void draw_device(LivePanelModel& model);
  void draw_midi(LivePanelModel& model);
  void apply(LivePanelModel& model);

  unsigned open_count_ = 0;  // the host from which these were read
  std::vector<std::string> cards_;
  std::future<std::vector<std::string>> scan_;
  std::vector<std::string> ports_;
  std::vector<std::string> scopes_;
  SavedSetup choice_;
  std::string channels_;
  std::optional<std::string> monitor_;
  std::vector<std::string> midi_;
  TrackerPane trackers_;
};

}  // namespace animac
