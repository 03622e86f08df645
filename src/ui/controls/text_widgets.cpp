#include "ui/controls/text_widgets.hpp"

#include <memory>

#include "core/base/utf8.hpp"

namespace animac {

void write(std::string_view text, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopStyleColor();
}

void write_wrapped(std::string_view text, ImU32 colour) {
  ImGui::PushTextWrapPos();
  write(text, colour);
  ImGui::PopTextWrapPos();
}

void write_at(ImVec2 place, std::string_view text, ImU32 colour, float align, ImFont* font) {
  if (font == nullptr) font = ImGui::GetFont();
  const char* begin = std::to_address(text.begin());
  const char* end = begin + text.size();
  const ImVec2 size = font->CalcTextSizeA(font_size(font), FLT_MAX, 0, begin, end);
  ImGui::GetWindowDrawList()->AddText(font, font_size(font),
                                      place - ImVec2(align * size.x, size.y / 2),
                                      ImGui::GetColorU32(colour), begin, end);
}

float text_width(std::string_view text, ImFont* font) {
  if (font == nullptr) font = ImGui::GetFont();
  const char* begin = std::to_address(text.begin());
  return font->CalcTextSizeA(font_size(font), FLT_MAX, 0, begin, begin + text.size()).x;
}

std::string elided(std::string_view text, float width, ImFont* font) {
  if (text_width(text, font) <= width) return std::string(text);
  std::string shown;
  for (width -= text_width("…", font); !text.empty();) {
    const std::string_view next = take_character(text).bytes;
    width -= text_width(next, font);
    if (width < 0) break;
    shown += next;
  }
  return shown + "…";
}

void write_within(ImVec2 place, float width, std::string_view text, ImU32 colour, ImFont* font) {
  write_at(place, elided(text, width, font), colour, 0, font);
}

void heading(std::string_view text) {
  std::string capitals(text);
  for (char& c : capitals) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  ImGui::PushFont(small_font());
  write(capitals, palette::faint);
  ImGui::PopFont();
}

void tooltip(std::string_view text) {
  constexpr ImGuiID still_since = 0x7001;  // one key for the whole pane, whatever the item
  ImGuiStorage& state = *ImGui::GetStateStorage();
  const ImGuiIO& io = ImGui::GetIO();
  const auto now_s = static_cast<float>(ImGui::GetTime());
  if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || ImGui::IsAnyMouseDown())
    state.SetFloat(still_since, now_s);
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
      now_s < state.GetFloat(still_since) + 0.7F)
    return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(px(500));
  write(text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

}  // namespace animac
