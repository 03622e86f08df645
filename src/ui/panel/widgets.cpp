#include "ui/panel/widgets.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <cmath>

#include "core/base/maths.hpp"
#include "core/base/text.hpp"
#include "load/text/parse_number.hpp"

namespace animac {
namespace {

ImU32 learning_colour() {
  return palette::with_alpha(palette::amber,
                             150 + static_cast<int>(100 * std::sin(8 * ImGui::GetTime())));
}

void offer_learning(PanelModel& model, const std::string& learn_target) {
  if (learn_target.empty()) return;
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) model.learn(learn_target);
  if (model.learning() != learn_target) return;
  ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                      learning_colour(), px(4), 0, px(1.5F));
}

// An angle is a full circle with a pointer. Anything else fills an arc from its zero.
void draw_dial(const ParamSpec& row, float value, ImVec2 centre, float radius, ImU32 colour) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const bool is_round = row.kind == Kind::angle;
  const auto bearing = [&](float at) {
    if (is_round) return static_cast<float>(radians(centred_deg(at))) - pi / 2;
    return pi *
           (0.75F + 1.5F * saturate((at - row.travel.min) / (row.travel.max - row.travel.min)));
  };
  const auto arc = [&](float from, float to, ImU32 arc_colour) {
    if (std::abs(to - from) < 0.02F) return;
    list.PathArcTo(centre, radius, std::min(from, to), std::max(from, to), 28);
    list.PathStroke(arc_colour, 0, std::max(radius / 6, px(2)));
  };
  const float now = bearing(value);
  arc(is_round ? 0 : 0.75F * pi, is_round ? two_pi : 2.25F * pi, palette::hovered);
  arc(bearing(0), now, colour);
  const ImVec2 way{std::cos(now), std::sin(now)};
  list.AddCircleFilled(
      centre, 0.68F * radius,
      ImGui::IsItemHovered() || ImGui::IsItemActive() ? palette::hovered : palette::raised);
  list.AddLine(centre + way * (0.15F * radius), centre + way * (0.75F * radius), palette::text,
               px(1.6F));
}

void ask_for_number(PanelModel& model, ParamId id) {
  if (!ImGui::BeginPopup("number")) return;
  const ParamSpec& row = model.rig().params().spec(id);
  std::string text = fmt::format("{:.5g}", model.value(id));
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(px(110));
  if (ImGui::InputText("##number", &text,
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
    const std::optional<float> word = row.value_of(text);
    const std::optional<double> number = word ? std::optional<double>(*word) : parse_number(text);
    number ? model.set(id, *number)
           : model.show_message({"that is no number, write one like 0.5", true});
    ImGui::CloseCurrentPopup();
  }
  close_on_escape();
  ImGui::EndPopup();
}

// Dragging up or right increases the value. Returns the knob's bounds.
ScreenBox knob_area(PanelModel& model, ParamId id, ImVec2 size) {
  static float pulled = 0;  // drag distance of the one knob that is held
  const ParamSpec& row = model.rig().params().spec(id);
  const std::string path = model.rig().params().path(id);
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::PushID(static_cast<int>(id));
  ImGui::InvisibleButton("knob", size);
  const ScreenBox box = record_place(model, path);
  offer_learning(model, path);
  tooltip(
      fmt::format("{}\n{}\n\nDrag to turn, with Shift finely. Ctrl-click to type.\nDouble-click to "
                  "reset. Right-click to learn.",
                  path, row.about));
  if (ImGui::IsItemActivated()) {
    pulled = 0;
    if (ImGui::IsMouseDoubleClicked(0)) model.reset(id);
    if (io.KeyCtrl || io.KeySuper) ImGui::OpenPopup("number");
  } else if (ImGui::IsItemActive()) {
    pulled += (io.MouseDelta.x - io.MouseDelta.y) / px(io.KeyShift ? 3000 : 300);
    model.drag_param(id, pulled * (row.travel.max - row.travel.min));
  }
  ask_for_number(model, id);
  ImGui::PopID();
  return box;
}

// Grey while the tape controls it, since turning it would then do nothing.
ImU32 knob_colour(const PanelModel& model, ParamId id) {
  const std::optional<std::size_t> bone = model.rig().params().bone_of(id);
  const Frame& frame = model.frame();
  const bool from_tape = frame.tape.present && !frame.tape.touch && !model.is_building() && bone &&
                         frame.armed[*bone] == 0;
  return from_tape ? palette::faint : colour_of(model.rig().params().spec(id));
}

std::string label_of(const ParamSpec& row) {
  std::string label(row.field() == "r" ? "R" : row.field());
  std::ranges::replace(label, '_', ' ');
  return label;
}

void large_knob(PanelModel& model, ParamId id, float width) {
  const ParamSpec& row = model.rig().params().spec(id);
  const ScreenBox box = knob_area(model, id, {width, px(68)});
  const float x = box.middle().x;
  write_at({x, box.low.y + px(7)}, label_of(row), palette::faint, 0.5F, small_font());
  draw_dial(row, model.value(id), {x, box.low.y + px(34)}, px(15), knob_colour(model, id));
  write_at({x, box.high.y - px(8)}, value_text(row, model.value(id)), palette::text, 0.5F,
           small_font());
}

void choice_row(PanelModel& model, ParamId id) {
  const ParamSpec& row = model.rig().params().spec(id);
  const std::string path = model.rig().params().path(id);
  ImGui::PushID(static_cast<int>(id));
  ImGui::PushFont(small_font());
  ImGui::AlignTextToFramePadding();
  write(label_of(row), palette::faint);
  ImGui::SameLine(px(72));
  const auto across = static_cast<float>(std::min<std::size_t>(row.words.size(), 3));
  const float width = (ImGui::GetContentRegionAvail().x - (across - 1) * px(2)) / across;
  for (std::size_t i = 0; i < row.words.size(); ++i) {
    if (i > 0) i % 3 == 0 ? ImGui::SetCursorPosX(px(72)) : ImGui::SameLine(0, px(2));
    const bool is_it = model.value(id) == static_cast<float>(i);
    if (button(model, std::string(row.words[i]), {is_it ? palette::green : 0, true, width, path}))
      model.set(id, static_cast<double>(i));
    record_place(model, fmt::format("{}={}", path, row.words[i]));
    tooltip(row.about);
  }
  ImGui::PopFont();
  ImGui::PopID();
}

void draw_icon(Icon icon, ImVec2 centre, ImU32 colour) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto at = [&](float x, float y) { return centre + ImVec2(px(x), px(y)); };
  const auto bar = [&](float x) { list.AddRectFilled(at(x - 1.2F, -5), at(x + 1.2F, 5), colour); };
  const auto arrow = [&](float from, float to) {
    const float turn = to > from ? 5 : -5;  // clockwise, for smooth edges
    list.AddTriangleFilled(at(from, -turn), at(to, 0), at(from, turn), colour);
  };
  // clang-format off
  switch (icon) {
    case Icon::rewind:   bar(-6); arrow(1, -5); return arrow(7, 1);
    case Icon::previous: bar(4); return arrow(1, -6);
    case Icon::play:     return arrow(-4, 6);
    case Icon::pause:    bar(-2.5F); return bar(2.5F);
    case Icon::next:     bar(-4); return arrow(-1, 6);
    case Icon::record:   return list.AddCircleFilled(centre, px(5.5F), colour);
    case Icon::arm:      return list.AddCircleFilled(centre, px(3.5F), colour);
  }
  // clang-format on
}

}  // namespace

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

void heading(std::string_view text) {
  std::string capitals(text);
  for (char& c : capitals) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  ImGui::PushFont(small_font());
  write(capitals, palette::faint);
  ImGui::PopFont();
}

void tooltip(std::string_view text) {
  static double still_since_s = 0;
  const ImGuiIO& io = ImGui::GetIO();
  if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || ImGui::IsAnyMouseDown())
    still_since_s = ImGui::GetTime();
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
      ImGui::GetTime() < still_since_s + 0.7)
    return;
  ImGui::BeginTooltip();
  write(text);
  ImGui::EndTooltip();
}

ScreenBox record_place(PanelModel& model, std::string name) {
  const ScreenBox box{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  model.places.try_emplace(std::move(name), box);
  return box;
}

void close_on_escape() {
  if (is_key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
}

void pane(const char* name, ImVec2 size, const std::function<void()>& draw) {
  if (begin_padded_child(name, size)) draw();
  ImGui::EndChild();
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(
      std::max(ImGui::GetCursorPosX(), ImGui::GetWindowContentRegionMax().x - width));
}

bool button(PanelModel& model, const std::string& label, const ButtonStyle& style) {
  if (style.lit != 0) {
    ImGui::PushStyleColor(ImGuiCol_Text, style.lit);
    ImGui::PushStyleColor(ImGuiCol_Button, palette::with_alpha(style.lit, 48));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, palette::with_alpha(style.lit, 72));
  }
  ImGui::BeginDisabled(!style.enabled);
  const bool pressed = ImGui::Button(label.c_str(), {style.width, 0});
  ImGui::EndDisabled();
  ImGui::PopStyleColor(style.lit != 0 ? 3 : 0);
  record_place(model, label.substr(label.find_first_not_of('#')));
  offer_learning(model, style.learn_target);
  return pressed;
}

bool check_box(PanelModel& model, const std::string& label, bool& is_on) {
  ImGui::PushID(label.c_str());
  ImGui::PushStyleColor(ImGuiCol_FrameBg, palette::raised);
  ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, palette::hovered);
  const bool changed = ImGui::Checkbox("##box", &is_on);
  ImGui::PopStyleColor(2);
  ImGui::PopID();
  record_place(model, label);
  ImGui::SameLine();
  write(label);
  return changed;
}

bool icon_button(PanelModel& model, const std::string& name, Icon icon, const ButtonStyle& style) {
  ButtonStyle sized = style;
  if (sized.width == 0) sized.width = px(34);
  const bool pressed = button(model, "##" + name, sized);
  const ImU32 unlit = icon == Icon::arm      ? palette::faint
                      : icon == Icon::record ? palette::with_alpha(palette::red, 190)
                                             : palette::text;
  draw_icon(icon, (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) * 0.5F,
            style.lit != 0  ? style.lit
            : style.enabled ? unlit
                            : palette::hovered);
  tooltip(name);
  return pressed;
}

std::optional<std::size_t> picker(PanelModel& model, const std::string& name,
                                  std::string_view shown, std::span<const std::string> choices) {
  std::optional<std::size_t> chosen;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  model.places.try_emplace(
      name, ScreenBox{corner, corner + ImVec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight())});
  if (!ImGui::BeginCombo(("##" + name).c_str(), std::string(shown).c_str(),
                         ImGuiComboFlags_HeightLarge))
    return chosen;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::Selectable("##choice", choices[i] == shown)) chosen = i;
    const ScreenBox box = record_place(model, name + '=' + choices[i]);
    write_at({box.low.x + px(4), box.middle().y}, choices[i], palette::text);
    ImGui::PopID();
  }
  close_on_escape();
  ImGui::EndCombo();
  return chosen;
}

bool text_field(PanelModel& model, const std::string& name, std::string& text,
                const char* placeholder) {
  ImGui::InputTextWithHint(("##" + name).c_str(), placeholder, &text,
                           ImGuiInputTextFlags_AutoSelectAll);
  record_place(model, name);
  return ImGui::IsItemDeactivatedAfterEdit();
}

std::string value_text(const ParamSpec& row, float value) {
  if (const std::string word = row.format(value); row.value_of(word)) return word;
  if (std::abs(value) >= 1e5F) return fmt::format("{:.0e}", value);
  const float span = row.travel.max - row.travel.min;
  const int places = span >= 100 ? 0 : span > 2 ? 2 : 3;
  if (std::abs(value) < 0.5 * std::pow(10, -places)) value = 0;  // no -0
  return fmt::format("{:.{}f}{}", value, places,
                     row.unit == Unit::degrees   ? "°"
                     : row.unit == Unit::hertz   ? " Hz"
                     : row.unit == Unit::seconds ? " s"
                                                 : "");
}

ImU32 colour_of(const ParamSpec& row) {
  return row.field() == "theta" ? palette::blue
         : row.field() == "r"   ? palette::amber
                                : palette::green;
}

void small_knob(PanelModel& model, ParamId id, ImVec2 size) {
  const ParamSpec& row = model.rig().params().spec(id);
  const ScreenBox box = knob_area(model, id, size);
  draw_dial(row, model.value(id), {box.low.x + px(12), box.middle().y}, px(9),
            knob_colour(model, id));
  write_at({box.low.x + px(26), box.middle().y}, value_text(row, model.value(id)), palette::text, 0,
           small_font());
}

void controls_for(PanelModel& model, std::span<const ParamId> ids) {
  constexpr int across = 4;
  const auto is_choice = [&](ParamId id) {
    return model.rig().params().spec(id).kind == Kind::choice;
  };
  const float width = ImGui::GetContentRegionAvail().x / across;
  for (int count = 0; const ParamId id : ids) {
    if (is_choice(id)) continue;
    if (count++ % across != 0) ImGui::SameLine(0, 0);
    large_knob(model, id, width);
  }
  for (const ParamId id : ids) {
    if (is_choice(id)) choice_row(model, id);
  }
}

}  // namespace animac
