#pragma once

#include "ui/panel/export_dialog.hpp"
#include "ui/panel/file_browser.hpp"
#include "ui/panel/title_dialog.hpp"

namespace animac {

// All the dialogs that open, make and save files.
class FileDialogs {
 public:
  TitleDialog title;
  ExportDialog exporter;

  void open(LivePanelModel& model, Session::Target target = Session::Target::play);
  // For the selected piece of the set.
  void choose_for_piece(LivePanelModel& model, const std::string& prompt, FileUse use);
  void choose_song(LivePanelModel& model);  // for what is playing

  // While a set is performed, that and all its rigs, and otherwise the rig alone. It asks for a
  // name if there is none.
  void save(LivePanelModel& model);
  void save_as(LivePanelModel& model, const std::function<void()>& then = [] {});
  void save_set(LivePanelModel& model);
  void save_set_as(LivePanelModel& model);

  void draw(LivePanelModel& model, const ScreenLook& look);
  bool is_open() const noexcept { return is_open_; }  // any of them, as last drawn

 private:
  bool draw_shortcuts(LivePanelModel& model, Session::Target target);

  FileBrowser browser_;
  std::vector<std::string> shipped_;
  bool is_open_ = false;
};

}  // namespace animac
