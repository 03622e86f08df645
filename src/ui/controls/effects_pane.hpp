#pragma once

#include <map>
#include <set>

#include "ui/controls/panel_model.hpp"

namespace animac {

// The chain of effects. The chain and its formulas are edited in the rig, on either page.
class EffectsPane {
 public:
  void draw(PanelModel& model);

 private:
  // A formula as it has been typed, for as long as that is not what plays.
  struct Draft {
    FormulaTexts texts;
    std::optional<FormulaError> error;
  };

  void draw_tools(PanelModel& model);
  void draw_heading(PanelModel& model, std::size_t effect);
  void draw_formula(PanelModel& model, const std::string& name);
  void apply_formula(PanelModel& model, const std::string& name);

  std::filesystem::path file_;  // of the rig that the names below are in
  std::map<std::string, Draft> drafts_;
  std::set<std::string> folded_;
  std::string added_;  // to scroll to, once it plays
};

}  // namespace animac
