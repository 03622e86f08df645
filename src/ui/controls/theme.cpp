#include "ui/controls/theme.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <fstream>
#include <initializer_list>

#include "platform/desktop.hpp"

namespace animac {
namespace {

constexpr float base_font_size = 16;

void load_fonts(float density) {
  static constexpr auto letters =
      std::to_array<ImWchar>({0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2026, 0});
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  fonts.Clear();
  // Dear ImGui would open it by a name in Windows's code page.
  std::ifstream file(interface_font(), std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  for (const float size : {base_font_size, 13.5F}) {
    ImFontConfig config;
    config.SizePixels = std::round(size * density);
    config.OversampleH = 2;
    if (bytes.empty()) {
      fonts.AddFontDefault(&config);
    } else {
      void* const owned = std::memcpy(IM_ALLOC(bytes.size()), bytes.data(), bytes.size());
      fonts.AddFontFromMemoryTTF(owned, static_cast<int>(bytes.size()), config.SizePixels, &config,
                                 letters.data());
    }
  }
}

}  // namespace

void set_theme(float density) {
  load_fonts(density);
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint(palette::ground, {ImGuiCol_WindowBg});
  paint(palette::pane, {ImGuiCol_ChildBg});
  paint(IM_COL32(29, 33, 36, 255), {ImGuiCol_PopupBg});
  paint(palette::well, {ImGuiCol_FrameBg});
  paint(0, {ImGuiCol_ScrollbarBg});
  paint(palette::raised, {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered,
                          ImGuiCol_FrameBgActive, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
  paint(palette::hovered, {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered,
                           ImGuiCol_HeaderActive, ImGuiCol_Border, ImGuiCol_ScrollbarGrabHovered});
  paint(palette::text, {ImGuiCol_Text});
  paint(palette::faint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  paint(palette::green, {ImGuiCol_CheckMark});
  paint(palette::with_alpha(palette::green, 110),
        {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_TextSelectedBg});
  paint(palette::amber, {ImGuiCol_DragDropTarget});
  style.WindowPadding = {10, 8};
  style.FramePadding = {9, 4};
  style.ItemSpacing = {6, 6};
  style.ScrollbarSize = 10;
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.ChildRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = 4;
  style.DisabledAlpha = 0.35F;
  style.ScaleAllSizes(density);
}

float px(float length) {
  return length * font_size(ImGui::GetIO().Fonts->Fonts[0]) / base_font_size;
}
ImFont* normal_font() { return ImGui::GetIO().Fonts->Fonts[0]; }
ImFont* small_font() { return ImGui::GetIO().Fonts->Fonts[1]; }

}  // namespace animac
