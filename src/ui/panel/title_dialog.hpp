#pragma once

#include "core/rig/line_art.hpp"
#include "ui/panel/live_panel_model.hpp"

namespace animac {

// Words and a font, with a preview, from which a rig is made.
class TitleDialog {
 public:
  // `font_file` joins the fonts, and is chosen.
  void open(Session::Target target, const std::string& font_file = "");
  void draw(LivePanelModel& model);

 private:
  struct Preview {
    std::string words, font;
    LineArt art;
    std::string trouble;
  };

  void update();
  void draw_fonts(LivePanelModel& model, ImVec2 size);
  void draw_preview(LivePanelModel& model, ImVec2 size) const;

  Session::Target target_ = Session::Target::play;
  bool is_fresh_ = false;
  bool wants_words_ = false;  // a font has been chosen first
  std::string words_;
  std::string font_;
  std::vector<std::string> font_files_, stroke_fonts_, installed_fonts_;
  std::future<std::vector<std::string>> listing_;
  Preview preview_;
  std::future<Preview> lettering_;
};

}  // namespace animac
