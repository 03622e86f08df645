#pragma once

#include <map>

#include "ui/controls/panel_model.hpp"

struct SDL_KeyboardEvent;  // NOLINT(readability-identifier-naming)

namespace animac {

// A keyboard for the voice, played by the pointer and, when asked, by the computer's keys.
class Piano {
 public:
  bool shows(const PanelModel& model) const noexcept;
  static float height();

  // The line above the keys, which `draw_keys` must follow.
  void draw_tools(PanelModel& model);
  void draw_keys(PanelModel& model);

  // While this is on, letters are notes and not shortcuts.
  void toggle_typing(PanelModel& model);
  // Returns whether the press was the piano's, and so is no shortcut.
  bool press(PanelModel& model, const SDL_KeyboardEvent& event);
  void release(PanelModel& model, const SDL_KeyboardEvent& event);
  // Ends its own notes, and leaves a MIDI keyboard's.
  void release_all(PanelModel& model);

 private:
  static constexpr int pointer = -1;  // a holder; the others are scan codes

  void hold(PanelModel& model, int holder, PlayNote note);
  void let_go(PanelModel& model, int holder);
  void shift_octave(int octaves) noexcept;
  void follow_pointer(PanelModel& model, const ScreenBox& board);
  void draw_key(PanelModel& model, int key, const ScreenBox& board) const;
  const char* hint(const PanelModel& model) const;

  std::map<int, PlayNote> held_;  // by holder
  int first_typed_key_ = 48;
  bool is_typing_ = false;
  bool has_pointer_ = false;
  bool took_notes_ = false;  // the voice did, in the last GUI frame
};

}  // namespace animac
