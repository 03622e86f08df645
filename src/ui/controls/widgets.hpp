#pragma once

#include <string>
#include <string_view>

#include "ui/controls/panel_model.hpp"
#include "ui/controls/text_widgets.hpp"

namespace animac {

ScreenBox item_box();  // the last item's bounds
// Records those under this name, and returns them.
ScreenBox record_place(PanelModel& model, std::string name);

// Lets a right click on the last item learn a control for the target, if there is one.
void offer_learning(PanelModel& model, const std::string& learn_target);
// Outlines the last item while a control is being learned for the target.
void mark_learning(const PanelModel& model, const std::string& learn_target);

void close_on_escape();  // the pop-up that is being drawn

// The ImGui window that fills the display, until ImGui::End.
void begin_panel();
// A pane with its own scrolling. A size of 0 is all that is left, and below 0 that much less.
void pane(const char* name, ImVec2 size, const std::function<void()>& draw);
// The same under tabs. It shows the first unless another's flag is set. The size is that of the
// whole.
struct Tab {
  const char* name;
  bool* is_shown;
};
void tabbed_pane(PanelModel& model, const char* first, std::initializer_list<Tab> others,
                 ImVec2 size, const std::function<void()>& draw);
void align_right(float width);

// A window over the picture, as tall as it needs up to `most.y`, until `end_notice`. Give its
// position first.
enum class Notice { progress, question, trouble };
void begin_notice(const char* name, Notice kind, ImVec2 most);
void end_notice();

struct ButtonStyle {
  ImU32 lit = 0;  // its colour, if it is on
  bool enabled = true;
  float width = 0;
  std::string learn_target;  // what a right click learns
  std::string name;          // of its place, if that is not its label
};
bool button(PanelModel& model, const std::string& label, const ButtonStyle& style = {});
// One that opens a pop-up under itself. The line goes on after it.
void menu_button(PanelModel& model, const char* name, const ButtonStyle& style,
                 const std::function<void()>& draw);

// Starts a line with a faint label, in a column that is this many logical pixels wide.
void row_label(std::string_view label, float column = 72);
// A button for each word, to the end of the line and on as many more as they need. Their places are
// "name=word", and `help` has a tooltip for each or one for all. Returns the one that was just
// pressed, if any.
std::optional<std::size_t> word_buttons(PanelModel& model, const std::string& name,
                                        std::span<const std::string_view> words,
                                        std::optional<std::size_t> lit,
                                        std::initializer_list<std::string_view> help = {},
                                        const std::string& learn_target = "");

// Returns true when it changes.
bool check_box(PanelModel& model, const std::string& label, bool& is_on);

// Undo and Redo, at the right of the line. Their places have `suffix` after those words.
void undo_buttons(PanelModel& model, const std::string& suffix, bool can_undo, bool can_redo,
                  const std::function<void(bool again)>& undo);
void undo_buttons(PanelModel& model);  // for the rig
// While performing, writes those of the values that have been moved into the rig.
void keep_button(PanelModel& model, const std::string& label, std::span<const ParamId> ids);

enum class Icon { rewind, previous, play, pause, next, record, arm, up, down, remove };
bool icon_button(PanelModel& model, const std::string& name, Icon icon, const ButtonStyle& style);

// A row of a list, which shows user text.
bool list_row(PanelModel& model, const std::string& name, std::string_view text, bool is_selected,
              ImU32 colour = palette::text);
// Lets the last item be dragged as that row of a list. Returns any row that was just dropped on it.
std::optional<std::size_t> drag_and_drop(const char* list, std::size_t row,
                                         std::string_view caption);

// A drop-down list. Returns the choice that was just made, if any.
std::optional<std::size_t> picker(PanelModel& model, const std::string& name,
                                  std::string_view shown, std::span<const std::string> choices);

// A line of text, which follows `text` until it is typed in. True once Enter has been pressed or
// the field left.
bool text_field(PanelModel& model, const std::string& name, std::string& text,
                const char* placeholder = "");

}  // namespace animac
