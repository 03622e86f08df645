#pragma once

#include "app/live/input/keyboard.hpp"
#include "ui/panel/file_dialogs.hpp"
#include "ui/panel/piano.hpp"

union SDL_Event;

namespace animac {

// What the computer's keys do in the window, when nothing is being typed.
class PanelKeys {
 public:
  // All three must outlive this.
  PanelKeys(LivePanelModel& model, Piano& piano, FileDialogs& files)
      : model_(model), piano_(piano), files_(files) {}

  // A key's press, or the text that it types.
  void handle(const SDL_Event& event, bool has_piano);
  // A key that is pressed with Ctrl or Command.
  void shortcut(const SDL_KeyboardEvent& event);

 private:
  void press(int pressed);

  LivePanelModel& model_;
  Piano& piano_;
  FileDialogs& files_;
  KeyShortcuts shortcuts_;
  bool is_repeat_ = false;  // whether the last key was an auto-repeat
  bool is_played_ = false;  // whether the piano took it
};

}  // namespace animac
