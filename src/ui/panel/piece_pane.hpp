#pragma once

#include "ui/panel/file_dialogs.hpp"
#include "ui/panel/form_widgets.hpp"
#include "ui/panel/setup_pane.hpp"

namespace animac {

// How the selected piece of the set arrives, what it plays with, and how it ends.
class PiecePane {
 public:
  // `setup` offers the loudspeakers, for a song.
  void draw(LivePanelModel& model, FileDialogs& files, SetupPane& setup);

 private:
  void draw_arrival(LivePanelModel& model, std::size_t piece);
  void draw_backing(LivePanelModel& model, FileDialogs& files, std::size_t piece);
  void draw_ending(LivePanelModel& model, std::size_t piece);

  ValueField fade_, tempo_, length_;
};

}  // namespace animac
