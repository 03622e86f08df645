#include "ui/panel/error_dialog.hpp"

#include <SDL.h>
#include <imgui.h>

#include <optional>

#include "ui/panel/gui.hpp"

namespace animac {
namespace {

// Returns the answer, once a button is pressed.
std::optional<bool> draw_error_dialog(const char* message, const char* offer) {
  std::optional<bool> answer;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin("error", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, IM_COL32_BLACK_TRANS);
  if (ImGui::BeginChild("message", {0, -ImGui::GetFrameHeightWithSpacing()}))
    ImGui::TextWrapped("%s", message);
  ImGui::EndChild();
  ImGui::PopStyleColor();
  if (ImGui::Button("Quit")) answer = false;
  ImGui::SameLine();
  if (offer != nullptr && ImGui::Button(offer)) answer = true;
  ImGui::End();
  return answer;
}

}  // namespace

// SDL's own message box needs zenity or X11's bitmap fonts, which a desktop may lack.
bool show_error_dialog(const char* message, const char* offer) {
  Window window("animac has stopped", {520, 150});
  Gui gui(window);
  for (;; SDL_Delay(16)) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      const SDL_Keycode pressed = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
      if (pressed == SDLK_RETURN) return offer != nullptr;
      if (pressed == SDLK_ESCAPE || event.type == SDL_QUIT ||
          (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE))
        return false;
      if (gui.handle_event(event)) break;
    }
    gui.begin_frame();
    const std::optional<bool> answer = draw_error_dialog(message, offer);
    Gui::end_frame();
    gui.render();
    window.present();
    if (answer) return *answer;
  }
}

}  // namespace animac
