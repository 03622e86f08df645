#pragma once

#include "ui/controls/widgets.hpp"

// For the pages and dialogs that are filled in like forms.
namespace animac {

// The next item starts `indent` logical pixels from the left, and fills the line.
void field_label(const char* text, float indent = 104);

// The text with as much of its start left off as makes it fit.
std::string elided_at_start(std::string_view text, float width);

// A number, or minutes and seconds as "1:05". None if it is blank. Throws Error, naming `what`.
std::optional<double> typed_number(std::string_view text, const char* what, double min, double max);

// A pop-up in the middle of the window, which opens when `is_fresh`. End it with ImGui::EndPopup.
bool begin_dialog(const char* name, bool is_fresh);

// A line of text that shows a value, except while it is typed in.
class ValueField {
 public:
  // Returns what was typed, once Enter has been pressed or the field left.
  std::optional<std::string> draw(PanelModel& model, const std::string& name, std::string value,
                                  const char* placeholder);

 private:
  std::string text_;
  bool is_active_ = false;
};

}  // namespace animac
