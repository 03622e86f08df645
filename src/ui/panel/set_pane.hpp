#pragma once

#include "ui/panel/file_dialogs.hpp"

namespace animac {

// The Set page's list of pieces, with the buttons that change and save it.
class SetPane {
 public:
  void draw(LivePanelModel& model, FileDialogs& files);

 private:
  void check_files(LivePanelModel& model);
  void draw_list(LivePanelModel& model);
  void draw_row(LivePanelModel& model, std::size_t piece, bool is_unsaved);
  void draw_saving(LivePanelModel& model, FileDialogs& files) const;

  std::optional<std::size_t> shown_;  // the selected piece, once it has been scrolled to

  // Looked up now and then.
  std::string checked_text_;
  double checked_at_s_ = 0;
  std::map<ShowDocument::PieceId, std::string> missing_;  // a file that a piece needs
  std::size_t outside_files_ = 0;
};

}  // namespace animac
