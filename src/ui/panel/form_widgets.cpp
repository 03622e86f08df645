#include "ui/panel/form_widgets.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "load/text/parse_number.hpp"

namespace animac {
namespace {

float width_in(ImFont* font, std::string_view text) {
  if (font == nullptr) font = ImGui::GetFont();
  const char* begin = std::to_address(text.begin());
  return font->CalcTextSizeA(font_size(font), FLT_MAX, 0, begin, begin + text.size()).x;
}

}  // namespace

void field_label(const char* text, float indent) {
  ImGui::AlignTextToFramePadding();
  write(text, palette::faint);
  ImGui::SameLine(px(indent));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

std::string elided(std::string_view text, float width, ImFont* font) {
  if (width_in(font, text) <= width) return std::string(text);
  std::string shown;
  for (width -= width_in(font, "…"); !text.empty();) {
    const std::string_view next = take_character(text).bytes;
    width -= width_in(font, next);
    if (width < 0) break;
    shown += next;
  }
  return shown + "…";
}

std::string elided_at_start(std::string_view text, float width) {
  float excess = width_in(nullptr, text) - width;
  if (excess <= 0) return std::string(text);
  for (excess += width_in(nullptr, "…"); excess > 0 && !text.empty();)
    excess -= width_in(nullptr, take_character(text).bytes);
  return "…" + std::string(text);
}

std::string minutes_text(double seconds) {
  const auto whole = static_cast<long long>(std::max(seconds, 0.0));
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

std::optional<double> typed_number(std::string_view text, const char* what, double min,
                                   double max) {
  std::string digits(trimmed(text));
  if (digits.empty()) return std::nullopt;
  if (digits.ends_with('s')) digits.pop_back();
  const std::size_t colon = digits.find(':');
  std::optional<double> number = parse_number(digits.substr(0, colon));
  if (number && colon != std::string::npos) {
    const std::optional<double> seconds = parse_number(digits.substr(colon + 1));
    number = seconds && *seconds >= 0 ? std::optional(60 * *number + *seconds) : std::nullopt;
  }
  if (number && *number >= min && *number <= max) return number;
  throw Error(fmt::format("{} cannot be {}", what, in_quotes(text)),
              fmt::format("type a number from {} to {}", min, max));
}

std::optional<std::size_t> choice_buttons(PanelModel& model, const std::string& name,
                                          std::span<const char* const> labels, std::size_t lit,
                                          std::span<const char* const> tips) {
  const float gap = px(2);
  const float width =
      (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(labels.size()) - gap;
  std::optional<std::size_t> pressed;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    if (button(model, fmt::format("##{}={}", name, labels[i]),
               {i == lit ? palette::green : 0, true, std::floor(width)}))
      pressed = i;
    write_at((ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) * 0.5F, labels[i],
             i == lit ? palette::green : palette::text, 0.5F, small_font());
    if (i < tips.size()) tooltip(tips[i]);
  }
  return pressed;
}

bool list_row(PanelModel& model, const std::string& name, std::string_view text, bool is_selected,
              ImU32 colour) {
  ImGui::PushID(name.c_str());
  const bool is_pressed =
      ImGui::Selectable("##row", is_selected, ImGuiSelectableFlags_DontClosePopups);
  ImGui::PopID();
  const ScreenBox box = record_place(model, name);
  write_at({box.low.x + px(4), box.middle().y}, elided(text, box.size().x - px(8)), colour);
  return is_pressed;
}

bool begin_dialog(const char* name, bool is_fresh) {
  if (is_fresh) ImGui::OpenPopup(name);
  ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
  return ImGui::BeginPopup(name);
}

std::optional<std::string> ValueField::draw(PanelModel& model, const std::string& name,
                                            std::string value, const char* placeholder) {
  if (!is_active_) text_ = std::move(value);
  const bool is_typed = text_field(model, name, text_, placeholder);
  is_active_ = ImGui::IsItemActive();
  return is_typed ? std::optional(text_) : std::nullopt;
}

}  // namespace animac
