#include "ui/panel/form_widgets.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "load/text/parse_number.hpp"

namespace animac {

void field_label(const char* text, float indent) {
  row_label(text, indent);
  ImGui::SetNextItemWidth(-FLT_MIN);
}

std::string elided_at_start(std::string_view text, float width) {
  float excess = text_width(text) - width;
  if (excess <= 0) return std::string(text);
  for (excess += text_width("…"); excess > 0 && !text.empty();)
    excess -= text_width(take_character(text).bytes);
  return "…" + std::string(text);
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
