#include "ui/panel/widgets.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <cmath>

#include "core/base/maths.hpp"
#include "core/base/text.hpp"
#include "load/formats/rig/setting.hpp"

namespace animac {
namespace {

ImU32 learning_ink() {
  return ink::thinned(ink::amber, 150 + static_cast<int>(100 * std::sin(8 * ImGui::GetTime())));
}

void offer_learning(Board& board, const std::string& wish) {
  if (wish.empty()) return;
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) board.learn(wish);
  if (board.learning() != wish) return;
  ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                      learning_ink(), px(4), 0, px(1.5F));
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
  arc(is_round ? 0 : 0.75F * pi, is_round ? two_pi : 2.25F * pi, ink::hovered);
  arc(bearing(0), now, colour);
  const ImVec2 way{std::cos(now), std::sin(now)};
  list.AddCircleFilled(
      centre, 0.68F * radius,
      ImGui::IsItemHovered() || ImGui::IsItemActive() ? ink::hovered : ink::raised);
  list.AddLine(centre + way * (0.15F * radius), centre + way * (0.75F * radius), ink::text,
               px(1.6F));
}

void ask_for_number(Board& board, ParamId id) {
  if (!ImGui::BeginPopup("number")) return;
  const ParamSpec& row = board.rig().params().spec(id);
  std::string text = fmt::format("{:.5g}", board.value(id));
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(px(110));
  if (ImGui::InputText("##number", &text,
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
    const std::optional<float> word = row.value_of(text);
    const std::optional<double> number = word ? std::optional<double>(*word) : parse_number(text);
    number ? board.set(id, *number) : board.tell({"that is no number, write one like 0.5", true});
    ImGui::CloseCurrentPopup();
  }
  close_on_escape();
  ImGui::EndPopup();
}

// Up or to the right turns it up. Gives where it lies.
ScreenBox knob_area(Board& board, ParamId id, ImVec2 size) {
  static float pulled = 0;  // of the one knob that is held
  const ParamSpec& row = board.rig().params().spec(id);
  const std::string path = board.rig().params().path(id);
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::PushID(static_cast<int>(id));
  ImGui::InvisibleButton("knob", size);
  const ScreenBox box = note_place(board, path);
  offer_learning(board, path);
  hint(
      fmt::format("{}\n{}\n\nDrag to turn, with Shift finely. Ctrl-click to type.\nDouble-click to "
                  "reset. Right-click to learn.",
                  path, row.about));
  if (ImGui::IsItemActivated()) {
    pulled = 0;
    if (ImGui::IsMouseDoubleClicked(0)) board.reset(id);
    if (io.KeyCtrl || io.KeySuper) ImGui::OpenPopup("number");
  } else if (ImGui::IsItemActive()) {
    pulled += (io.MouseDelta.x - io.MouseDelta.y) / px(io.KeyShift ? 3000 : 300);
    board.pull(id, pulled * (row.travel.max - row.travel.min));
  }
  ask_for_number(board, id);
  ImGui::PopID();
  return box;
}

// Grey while the tape has it, since a hand would then do nothing.
ImU32 knob_ink(const Board& board, ParamId id) {
  const std::optional<std::size_t> bone = board.rig().params().bone_of(id);
  const Frame& frame = board.frame();
  const bool is_taped = frame.tape.present && !frame.tape.touch && !board.is_building() && bone &&
                        frame.armed[*bone] == 0;
  return is_taped ? ink::faint : colour_of(board.rig().params().spec(id));
}

std::string label_of(const ParamSpec& row) {
  std::string label(row.field() == "r" ? "R" : row.field());
  std::ranges::replace(label, '_', ' ');
  return label;
}

void large_knob(Board& board, ParamId id, float width) {
  const ParamSpec& row = board.rig().params().spec(id);
  const ScreenBox box = knob_area(board, id, {width, px(68)});
  const float x = box.middle().x;
  write_at({x, box.low.y + px(7)}, label_of(row), ink::faint, 0.5F, small_font());
  draw_dial(row, board.value(id), {x, box.low.y + px(34)}, px(15), knob_ink(board, id));
  write_at({x, box.high.y - px(8)}, value_text(row, board.value(id)), ink::text, 0.5F,
           small_font());
}

void choice_row(Board& board, ParamId id) {
  const ParamSpec& row = board.rig().params().spec(id);
  const std::string path = board.rig().params().path(id);
  ImGui::PushID(static_cast<int>(id));
  ImGui::PushFont(small_font());
  ImGui::AlignTextToFramePadding();
  write(label_of(row), ink::faint);
  ImGui::SameLine(px(72));
  const auto across = static_cast<float>(std::min<std::size_t>(row.words.size(), 3));
  const float width = (ImGui::GetContentRegionAvail().x - (across - 1) * px(2)) / across;
  for (std::size_t i = 0; i < row.words.size(); ++i) {
    if (i > 0) i % 3 == 0 ? ImGui::SetCursorPosX(px(72)) : ImGui::SameLine(0, px(2));
    const bool is_it = board.value(id) == static_cast<float>(i);
    if (button(board, std::string(row.words[i]), {is_it ? ink::green : 0, true, width, path}))
      board.set(id, static_cast<double>(i));
    note_place(board, fmt::format("{}={}", path, row.words[i]));
    hint(row.about);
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
  const ImVec2 size = font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, begin, end);
  ImGui::GetWindowDrawList()->AddText(font, font->FontSize,
                                      place - ImVec2(align * size.x, size.y / 2),
                                      ImGui::GetColorU32(colour), begin, end);
}

void heading(std::string_view text) {
  std::string capitals(text);
  for (char& c : capitals) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  ImGui::PushFont(small_font());
  write(capitals, ink::faint);
  ImGui::PopFont();
}

void hint(std::string_view text) {
  static double still_since_s = 0;
  const ImGuiIO& io = ImGui::GetIO();
  if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || ImGui::IsAnyMouseDown())
    still_since_s = ImGui::GetTime();
  if (!ImGui::IsItemHovered() || ImGui::GetTime() < still_since_s + 0.7) return;
  ImGui::BeginTooltip();
  write(text);
  ImGui::EndTooltip();
}

ScreenBox note_place(Board& board, std::string name) {
  const ScreenBox box{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  board.places.try_emplace(std::move(name), box);
  return box;
}

void close_on_escape() {
  if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
}

void pane(const char* name, ImVec2 size, const std::function<void()>& draw) {
  if (ImGui::BeginChild(name, size, false, ImGuiWindowFlags_AlwaysUseWindowPadding)) draw();
  ImGui::EndChild();
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(
      std::max(ImGui::GetCursorPosX(), ImGui::GetWindowContentRegionMax().x - width));
}

bool button(Board& board, const std::string& label, const ButtonStyle& style) {
  if (style.lit != 0) {
    ImGui::PushStyleColor(ImGuiCol_Text, style.lit);
    ImGui::PushStyleColor(ImGuiCol_Button, ink::thinned(style.lit, 48));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, ink::thinned(style.lit, 72));
  }
  ImGui::BeginDisabled(!style.enabled);
  const bool pressed = ImGui::Button(label.c_str(), {style.width, 0});
  ImGui::EndDisabled();
  ImGui::PopStyleColor(style.lit != 0 ? 3 : 0);
  note_place(board, label.substr(label.find_first_not_of('#')));
  offer_learning(board, style.wish);
  return pressed;
}

bool check_box(Board& board, const std::string& label, bool& is_on) {
  ImGui::PushID(label.c_str());
  ImGui::PushStyleColor(ImGuiCol_FrameBg, ink::raised);
  ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, ink::hovered);
  const bool changed = ImGui::Checkbox("##box", &is_on);
  ImGui::PopStyleColor(2);
  ImGui::PopID();
  note_place(board, label);
  ImGui::SameLine();
  write(label);
  return changed;
}

bool icon_button(Board& board, const std::string& name, Icon icon, const ButtonStyle& style) {
  ButtonStyle sized = style;
  if (sized.width == 0) sized.width = px(34);
  const bool pressed = button(board, "##" + name, sized);
  const ImU32 unlit = icon == Icon::arm      ? ink::faint
                      : icon == Icon::record ? ink::thinned(ink::red, 190)
                                             : ink::text;
  draw_icon(icon, (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) * 0.5F,
            style.lit != 0  ? style.lit
            : style.enabled ? unlit
                            : ink::hovered);
  hint(name);
  return pressed;
}

std::optional<std::size_t> picker(Board& board, const std::string& name, std::string_view shown,
                                  std::span<const std::string> choices) {
  std::optional<std::size_t> chosen;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  board.places.try_emplace(
      name, ScreenBox{corner, corner + ImVec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight())});
  if (!ImGui::BeginCombo(("##" + name).c_str(), std::string(shown).c_str(),
                         ImGuiComboFlags_HeightLarge))
    return chosen;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::Selectable("##choice", choices[i] == shown)) chosen = i;
    const ScreenBox box = note_place(board, name + '=' + choices[i]);
    write_at({box.low.x + px(4), box.middle().y}, choices[i], ink::text);
    ImGui::PopID();
  }
  close_on_escape();
  ImGui::EndCombo();
  return chosen;
}

bool text_field(Board& board, const std::string& name, std::string& text, const char* placeholder) {
  ImGui::InputTextWithHint(("##" + name).c_str(), placeholder, &text,
                           ImGuiInputTextFlags_AutoSelectAll);
  note_place(board, name);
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
  return row.field() == "theta" ? ink::blue : row.field() == "r" ? ink::amber : ink::green;
}

void small_knob(Board& board, ParamId id, ImVec2 size) {
  const ParamSpec& row = board.rig().params().spec(id);
  const ScreenBox box = knob_area(board, id, size);
  draw_dial(row, board.value(id), {box.low.x + px(12), box.middle().y}, px(9), knob_ink(board, id));
  write_at({box.low.x + px(26), box.middle().y}, value_text(row, board.value(id)), ink::text, 0,
           small_font());
}

void controls_for(Board& board, std::span<const ParamId> ids) {
  constexpr int across = 4;
  const auto is_choice = [&](ParamId id) {
    return board.rig().params().spec(id).kind == Kind::choice;
  };
  const float width = ImGui::GetContentRegionAvail().x / across;
  for (int count = 0; const ParamId id : ids) {
    if (is_choice(id)) continue;
    if (count++ % across != 0) ImGui::SameLine(0, 0);
    large_knob(board, id, width);
  }
  for (const ParamId id : ids) {
    if (is_choice(id)) choice_row(board, id);
  }
}

}  // namespace animac
