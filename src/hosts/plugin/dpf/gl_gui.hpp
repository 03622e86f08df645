#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "ui/controls/gui_context.hpp"

namespace animac {

// One window's Dear ImGui, drawn with OpenGL 1.2. The window's GL context is current for all but
// `add_input`.
class GlGui {
 public:
  struct Input {
    unsigned modifiers = 0;  // DGL's
    std::optional<ImVec2> pointer;
    float wheel = 0;
    std::optional<int> button;
    std::optional<unsigned> key;  // DGL's
    bool is_down = false;
    std::string text;
  };

  // Dear ImGui has one current context in a process, so a window must hold this to use its own.
  class Turn {
   public:
    explicit Turn(ImGuiContext* context);

   private:
    std::unique_lock<std::recursive_mutex> lock_;
  };

  GlGui();
  GlGui(const GlGui&) = delete;
  GlGui& operator=(const GlGui&) = delete;
  ~GlGui();

  Turn take_turn() const { return Turn(context_->get()); }
  void add_input(Input input) { inputs_.push_back(std::move(input)); }
  bool is_typing() const noexcept { return is_typing_; }

  // Returns the texture, which lasts until the next call.
  void* upload(std::span<const std::uint32_t> picture, int size);
  void draw(ImVec2 size, float density, const std::function<void()>& contents);

 private:
  void take_inputs();

  std::unique_ptr<GuiContext> context_;  // made and destroyed in a turn
  unsigned font_ = 0, picture_ = 0;
  bool is_typing_ = false;
  std::deque<Input> inputs_;
};

}  // namespace animac
