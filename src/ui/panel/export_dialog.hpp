#pragma once

#include "app/session/export_choice.hpp"
#include "ui/panel/file_browser.hpp"
#include "ui/panel/live_panel_model.hpp"

namespace animac {

// What to export, and as what. The browser then asks where.
class ExportDialog {
 public:
  void open(LivePanelModel& model);
  void draw(LivePanelModel& model, FileBrowser& browser, const ScreenLook& look);

 private:
  void choose(LivePanelModel& model, ExportChoice::Subject subject);
  void draw_subject(LivePanelModel& model);
  void draw_format(LivePanelModel& model);
  std::string note(LivePanelModel& model) const;
  void ask_for_file(LivePanelModel& model, FileBrowser& browser);

  bool is_fresh_ = false;
  bool has_ffmpeg_ = true;
  ExportChoice choice_;
  std::string length_;  // as typed
  std::string trouble_;
};

}  // namespace animac
