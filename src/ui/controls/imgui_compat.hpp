#pragma once

#include <imgui.h>

// The calls that differ between Dear ImGui 1.86 and 1.92. Those for input are in gui_context.cpp.
namespace animac {

inline bool is_key_pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM >= 18900
  return ImGui::IsKeyPressed(key);
#else
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key));
#endif
}

inline bool begin_padded_child(const char* name, ImVec2 size) {
#if IMGUI_VERSION_NUM >= 19000
  return ImGui::BeginChild(name, size, ImGuiChildFlags_AlwaysUseWindowPadding);
#else
  return ImGui::BeginChild(name, size, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
#endif
}

// In pixels, as it was loaded.
inline float font_size(const ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
  return font->LegacySize;
#else
  return font->FontSize;
#endif
}

}  // namespace animac
