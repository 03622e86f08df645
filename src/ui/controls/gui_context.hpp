#pragma once

#include <chrono>
#include <functional>

#include "ui/controls/theme.hpp"

namespace animac {

// One window's Dear ImGui, apart from where its events come from and what paints it. It must be the
// current context, as it is when it has just been made.
class GuiContext {
 public:
  // Puts these RGBA pixels in a texture, in place of the last ones, and returns the texture.
  using UploadFont = std::function<void*(const unsigned char* pixels, int width, int height)>;

  explicit GuiContext(UploadFont upload_font);
  GuiContext(const GuiContext&) = delete;
  GuiContext& operator=(const GuiContext&) = delete;
  ~GuiContext();

  ImGuiContext* get() const noexcept { return context_; }

  static void set_modifiers(bool shift, bool ctrl, bool super);
  static void set_key(ImGuiKey key, bool is_down);

  // `size` is in physical pixels, of which `density` make a logical one. ImGui::Render ends it.
  void begin_frame(ImVec2 size, float density);

 private:
  void load_font();

  ImGuiContext* context_;
  UploadFont upload_font_;
  float density_ = 0;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace animac
