#pragma once

#include "ui/controls/imgui_compat.hpp"

namespace animac {

// Dark enough for a stage. Green matches the tube, amber marks the selection, red marks
// recording, and violet what moves by itself.
namespace palette {
inline constexpr ImU32 ground = IM_COL32(11, 13, 14, 255);
inline constexpr ImU32 pane = IM_COL32(21, 24, 26, 255);
inline constexpr ImU32 well = IM_COL32(13, 15, 17, 255);
inline constexpr ImU32 raised = IM_COL32(38, 43, 47, 255);
inline constexpr ImU32 hovered = IM_COL32(53, 60, 65, 255);
inline constexpr ImU32 text = IM_COL32(214, 221, 219, 255);
inline constexpr ImU32 faint = IM_COL32(128, 139, 140, 255);
inline constexpr ImU32 green = IM_COL32(92, 226, 143, 255);
inline constexpr ImU32 amber = IM_COL32(255, 190, 84, 255);
inline constexpr ImU32 blue = IM_COL32(104, 190, 245, 255);
inline constexpr ImU32 violet = IM_COL32(196, 154, 255, 255);
inline constexpr ImU32 red = IM_COL32(255, 99, 92, 255);

constexpr ImU32 with_alpha(ImU32 colour, unsigned alpha) {
  return (colour & 0xffffffU) | alpha << 24U;
}
}  // namespace palette

// Loads the fonts too. `density` is physical pixels per logical pixel.
void set_theme(float density);

// Converts logical pixels to physical ones.
float px(float length);
ImFont* normal_font();
ImFont* small_font();

inline ImVec2 operator+(ImVec2 a, ImVec2 b) { return {a.x + b.x, a.y + b.y}; }
inline ImVec2 operator-(ImVec2 a, ImVec2 b) { return {a.x - b.x, a.y - b.y}; }
inline ImVec2 operator*(ImVec2 a, float factor) { return {a.x * factor, a.y * factor}; }

}  // namespace animac
