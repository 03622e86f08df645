#pragma once

#include <functional>

#include "ui/controls/gui_context.hpp"
#include "ui/panel/window.hpp"

union SDL_Event;

namespace animac {

// Connects Dear ImGui to a window. Debian ships no built back end for SDL's renderer, and its input
// back end loses a press that ends within a frame.
class Gui {
 public:
  // The window outlives it. There is one at a time.
  explicit Gui(Window& window);
  ~Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;

  // Returns true if a frame must be drawn before the next event, for this one to be seen.
  bool handle_event(const SDL_Event& event);
  bool is_typing() const;

  void begin_frame();
  static void end_frame();
  // Paints the last frame, with whatever its textures now hold. `between` is called as each part is
  // done, and may paint another window.
  void render(const std::function<void()>& between = nullptr);

 private:
  SDL_Texture* upload_font(const unsigned char* pixels, int width, int height);

  Window& window_;
  SDL_Texture* font_ = nullptr;
  GuiContext context_;
};

}  // namespace animac
