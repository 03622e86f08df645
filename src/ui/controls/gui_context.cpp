#include "ui/controls/gui_context.hpp"

#include <algorithm>
#include <utility>

namespace animac {

GuiContext::GuiContext(UploadFont upload_font)
    : context_(ImGui::CreateContext()), upload_font_(std::move(upload_font)) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags = ImGuiBackendFlags_RendererHasVtxOffset;
#if IMGUI_VERSION_NUM >= 18900
  io.ConfigInputTrickleEventQueue = false;  // or keys would lag behind the pointer
#else
  for (ImGuiKey key = 0; key < ImGuiKey_COUNT; ++key) io.KeyMap[key] = key;
#endif
#if IMGUI_VERSION_NUM >= 19120
  io.ConfigDebugHighlightIdConflicts = false;  // a pop-up for programmers
#endif
}

GuiContext::~GuiContext() { ImGui::DestroyContext(context_); }

void GuiContext::set_modifiers(bool shift, bool ctrl, bool super) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18900
  io.AddKeyEvent(ImGuiMod_Shift, shift);
  io.AddKeyEvent(ImGuiMod_Ctrl, ctrl);
  io.AddKeyEvent(ImGuiMod_Super, super);
#else
  io.KeyShift = shift;
  io.KeyCtrl = ctrl;
  io.KeySuper = super;
#endif
}

void GuiContext::set_key(ImGuiKey key, bool is_down) {
#if IMGUI_VERSION_NUM >= 18900
  ImGui::GetIO().AddKeyEvent(key, is_down);
#else
  ImGui::GetIO().KeysDown[key] = is_down;
#endif
}

void GuiContext::load_font() {
  set_theme(density_);
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  fonts.GetTexDataAsRGBA32(&pixels, &width, &height);
  fonts.SetTexID(reinterpret_cast<ImTextureID>(upload_font_(pixels, width, height)));
}

void GuiContext::begin_frame(ImVec2 size, float density) {
  if (std::exchange(density_, density) != density) load_font();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = size;
  const auto now = std::chrono::steady_clock::now();
  io.DeltaTime =
      std::max(std::chrono::duration<float>(now - std::exchange(last_, now)).count(), 1e-4F);
  ImGui::NewFrame();
}

}  // namespace animac
