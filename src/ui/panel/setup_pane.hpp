#pragma once

#include <future>

#include "ui/panel/panel_model.hpp"

namespace animac {

// The audio device, its routing and the controllers. Nothing changes until it is applied.
class SetupPane {
 public:
  void draw(PanelModel& model);
  // A short cut for other pages: a button that picks the loudspeakers, and applies them at once.
  void draw_listen_button(PanelModel& model);

 private:
  void refresh(PanelModel& model);
  void look_again(PanelModel& model);
  void finish_scan(PanelModel& model);
  void draw_device(PanelModel& model);
  void draw_midi(PanelModel& model);
  void apply(PanelModel& model);

  unsigned open_count_ = 0;  // the host from which these were read
  std::vector<std::string> cards_;
  std::future<std::vector<std::string>> scan_;
  std::vector<std::string> ports_;
  std::vector<std::string> scopes_;
  SavedSetup choice_;
  std::string channels_;
  std::optional<std::string> monitor_;
  std::vector<std::string> midi_;
};

}  // namespace animac
