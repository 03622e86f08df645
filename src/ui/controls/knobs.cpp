#include "ui/controls/knobs.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <cmath>

#include "core/base/maths.hpp"
#include "load/text/parse_number.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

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

bool is_count(const ParamSpec& row) {
  return row.path == "effect.*.count" || row.path == "voice.channel" || row.path == "voice.bend";
}

// Dragging up or right increases the value, and a count goes by whole numbers unless Shift is down.
// Returns the knob's bounds.
ScreenBox knob_area(PanelModel& model, ParamId id, ImVec2 size) {
  static float pulled = 0;  // drag distance of the one knob that is held
  static float start = 0;
  const ParamSpec row = model.spec(id);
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
    start = model.value(id);
    if (ImGui::IsMouseDoubleClicked(0)) model.reset(id);
    if (io.KeyCtrl || io.KeySuper) ImGui::OpenPopup("number");
  } else if (ImGui::IsItemActive()) {
    pulled += (io.MouseDelta.x - io.MouseDelta.y) / px(io.KeyShift ? 3000 : 300);
    const float distance = pulled * (row.travel.max - row.travel.min);
    const bool snaps = is_count(row) && !io.KeyShift && pulled != 0;
    model.drag_param(id, snaps ? std::round(start + distance) - start : distance);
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

void large_knob(PanelModel& model, ParamId id, float width) {
  const ParamSpec& row = model.rig().params().spec(id);
  const ScreenBox box = knob_area(model, id, {width, px(68)});
  const float x = box.middle().x;
  write_at({x, box.low.y + px(7)}, model.label(id), palette::faint, 0.5F, small_font());
  draw_dial(row, model.value(id), {x, box.low.y + px(34)}, px(15), knob_colour(model, id));
  write_at({x, box.high.y - px(8)}, value_text(row, model.value(id)), palette::text, 0.5F,
           small_font());
}

void wide_knob(PanelModel& model, ParamId id, float width) {
  const ParamSpec row = model.spec(id);
  const ScreenBox box = knob_area(model, id, {width, px(34)});
  const ImVec2 left{box.low.x, box.middle().y};
  draw_dial(row, model.value(id), left + ImVec2(px(17), 0), px(14), knob_colour(model, id));
  ImGui::GetWindowDrawList()->PushClipRect(box.low, box.high, true);
  write_at(left + ImVec2(px(38), px(-8)), model.label(id), palette::faint, 0, small_font());
  write_at(left + ImVec2(px(38), px(8)), value_text(row, model.value(id)), palette::text, 0,
           small_font());
  ImGui::GetWindowDrawList()->PopClipRect();
}

void choice_row(PanelModel& model, ParamId id) {
  const ParamSpec& row = model.rig().params().spec(id);
  const std::string path = model.rig().params().path(id);
  ImGui::PushID(static_cast<int>(id));
  ImGui::PushFont(small_font());
  ImGui::AlignTextToFramePadding();
  write(model.label(id), palette::faint);
  ImGui::SameLine(px(72));
  const bool has_long_word = std::ranges::max(row.words, {}, &std::string_view::size).size() > 8;
  const std::size_t across = std::min<std::size_t>(row.words.size(), has_long_word ? 2 : 3);
  const float width =
      (ImGui::GetContentRegionAvail().x + px(2)) / static_cast<float>(across) - px(2);
  for (std::size_t i = 0; i < row.words.size(); ++i) {
    if (i > 0) i % across == 0 ? ImGui::SetCursorPosX(px(72)) : ImGui::SameLine(0, px(2));
    const bool is_it = model.value(id) == static_cast<float>(i);
    std::string word(row.words[i]);
    std::ranges::replace(word, '_', ' ');
    if (button(model, word, {is_it ? palette::green : 0, true, width, path}))
      model.set(id, static_cast<double>(i));
    record_place(model, fmt::format("{}={}", path, row.words[i]));
    tooltip(row.about);
  }
  ImGui::PopFont();
  ImGui::PopID();
}

}  // namespace

std::string value_text(const ParamSpec& row, float value) {
  if (const std::string word = row.format(value); row.value_of(word)) return word;
  if (value == 0 && row.path == "voice.channel") return "all";
  if (value == 0 && row.path == "voice.pitch") return "off";
  if (std::abs(value) >= 1e5F) return fmt::format("{:.0e}", value);
  const float span = row.travel.max - row.travel.min;
  const bool is_whole = is_count(row) && std::abs(value - std::round(value)) < 0.005F;
  const int places = span >= 100 || is_whole ? 0 : span > 2 ? 2 : 3;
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

void wide_knobs(PanelModel& model, std::span<const ParamId> ids) {
  const float width = ImGui::GetContentRegionAvail().x / 2;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (i % 2 != 0) ImGui::SameLine(0, 0);
    wide_knob(model, ids[i], width);
  }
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
