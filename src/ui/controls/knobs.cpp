#include "ui/controls/knobs.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <cmath>

#include "app/edit/mover_edits.hpp"
#include "app/edit/param_labels.hpp"
#include "load/text/parse_number.hpp"
#include "ui/controls/knob_menu.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

// The tempo has no dial, and looks like a field to type in.
bool types_on_click(const ParamSpec& row) { return row.path == "tempo.bpm"; }

void turn_to(PanelModel& model, ParamId id, double value, Turning turning) {
  model.set(id, value);
  if (turning == Turning::changes_rig)
    model.keep_if_possible({id, model.rig().params().spec(id).constrain(value)});
}

void ask_for_number(PanelModel& model, ParamId id, Turning turning) {
  if (!ImGui::BeginPopup("number")) return;
  const ParamSpec& row = model.rig().params().spec(id);
  std::string text = fmt::format("{:.5g}", model.setting(id));
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(px(110));
  if (ImGui::InputText("##number", &text,
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
    const std::optional<float> word = row.value_of(text);
    const std::optional<double> number = word ? std::optional<double>(*word) : parse_number(text);
    number ? turn_to(model, id, *number, turning)
           : model.show_message({"that is no number, write one like 0.5", true});
    ImGui::CloseCurrentPopup();
  }
  close_on_escape();
  ImGui::EndPopup();
}

// Where a knob stops, unless it is turned finely.
float detent_near(const ParamSpec& row, float value) {
  if (row.unit == Unit::beats) {
    // At 0 an oscillator would go by its rate instead, and this knob would vanish.
    return std::max(nearest_musical_beats(value), row.group() == "oscillator" ? 0.25F : 0);
  }
  const bool is_whole = is_count(row) || row.path == "tempo.bpm" ||
                        (row.field() == "depth" && row.unit == Unit::degrees);
  return is_whole ? std::round(value) : value;
}

std::string knob_help(const PanelModel& model, ParamId id, const ParamSpec& row) {
  const Range swing = model.swing(id);
  return fmt::format(
      "{}\n{}.{}\n\nDrag to turn, with Shift finely. {}\nRight-click to learn a control{}.\n\n{}",
      param_title(model.rig(), id), row.about,
      swing.min == swing.max ? "" : "\nIt moves by itself, " + swing_text(row, swing) + '.',
      types_on_click(row) ? "Click to type." : "Ctrl-click to type. Double-click to reset.",
      can_modulate(row) ? ", or to make it move" : "", model.rig().params().path(id));
}

// Dragging up or right increases the value.
void follow_drag(PanelModel& model, ParamId id, const ParamSpec& row, Turning turning) {
  const ImGuiIO& io = ImGui::GetIO();
  ImGuiStorage& state = *ImGui::GetStateStorage();
  const ImGuiID start_key = ImGui::GetID("start");
  const ImGuiID pulled_key = ImGui::GetID("pulled");  // in travels
  const ImGuiID goal_key = ImGui::GetID("goal");
  if (ImGui::IsItemActivated()) {
    state.SetFloat(start_key, model.setting(id));
    state.SetFloat(goal_key, model.setting(id));
    state.SetFloat(pulled_key, 0);
    if (ImGui::IsMouseDoubleClicked(0)) model.reset(id);
    if (io.KeyCtrl || io.KeySuper) ImGui::OpenPopup("number");
  } else if (ImGui::IsItemActive()) {
    const float start = state.GetFloat(start_key);
    const float pulled = state.GetFloat(pulled_key) +
                         (io.MouseDelta.x - io.MouseDelta.y) / px(io.KeyShift ? 3000 : 300);
    float goal = start + pulled * (row.travel.max - row.travel.min);
    if (!io.KeyShift && pulled != 0) goal = detent_near(row, goal);
    state.SetFloat(pulled_key, pulled);
    state.SetFloat(goal_key, goal);
    model.drag_param(id, double{goal} - start);
  } else if (ImGui::IsItemDeactivated()) {
    const float goal = state.GetFloat(goal_key);
    if (turning == Turning::changes_rig && goal != state.GetFloat(start_key))
      model.keep_if_possible({id, row.constrain(goal)});
    if (types_on_click(row) && state.GetFloat(pulled_key) == 0 && ImGui::IsItemHovered())
      ImGui::OpenPopup("number");
  }
}

bool is_under_pointer() { return ImGui::IsItemHovered() || ImGui::IsItemActive(); }

std::string setting_text(const PanelModel& model, ParamId id) {
  return value_text(model.spec(id), model.setting(id));
}

void large_knob(PanelModel& model, ParamId id, float width, Turning turning) {
  const ScreenBox box = knob_area(model, id, {width, px(68)}, turning);
  const float x = box.middle().x;
  write_at({x, box.low.y + px(6)}, model.label(id), palette::faint, 0.5F, small_font());
  draw_dial(model, id, {x, box.low.y + px(34)}, px(15), is_under_pointer());
  write_at({x, box.high.y - px(7)}, setting_text(model, id), palette::text, 0.5F, small_font());
}

void wide_knob(PanelModel& model, ParamId id, float width) {
  const ScreenBox box = knob_area(model, id, {width, px(34)});
  const ImVec2 left{box.low.x, box.middle().y};
  draw_dial(model, id, left + ImVec2(px(17), 0), px(13), is_under_pointer());
  write_within(left + ImVec2(px(38), px(-8)), width - px(38), model.label(id), palette::faint,
               small_font());
  write_within(left + ImVec2(px(38), px(8)), width - px(38), setting_text(model, id), palette::text,
               small_font());
}

void choice_row(PanelModel& model, ParamId id, Turning turning) {
  const ParamSpec& row = model.rig().params().spec(id);
  const std::string path = model.rig().params().path(id);
  ImGui::PushFont(small_font());
  row_label(model.label(id));
  if (const auto word = word_buttons(model, path, row.words,
                                     static_cast<std::size_t>(model.value(id)), {row.about}, path))
    turn_to(model, id, static_cast<double>(*word), turning);
  ImGui::PopFont();
}

}  // namespace

// It is known by its path, so that its menu stays open when an edit renumbers the parameters.
ScreenBox knob_area(PanelModel& model, ParamId id, ImVec2 size, Turning turning) {
  const ParamSpec row = model.spec(id);
  const std::string path = model.rig().params().path(id);
  ImGui::PushID(path.c_str());
  ImGui::InvisibleButton("knob", size);
  const ScreenBox box = record_place(model, path);
  mark_learning(model, path);
  tooltip(ImGui::IsItemHovered() ? knob_help(model, id, row) : "");
  follow_drag(model, id, row, turning);
  offer_knob_menu(model, id);
  ask_for_number(model, id, turning);
  ImGui::PopID();
  return box;
}

void small_knob(PanelModel& model, ParamId id, ImVec2 size) {
  const ScreenBox box = knob_area(model, id, size);
  draw_dial(model, id, {box.low.x + px(12), box.middle().y}, px(8.5F), is_under_pointer());
  write_at({box.low.x + px(27), box.middle().y}, setting_text(model, id), palette::text, 0,
           small_font());
}

void wide_knobs(PanelModel& model, std::span<const ParamId> ids) {
  const float width = ImGui::GetContentRegionAvail().x / 2;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (i % 2 != 0) ImGui::SameLine(0, 0);
    wide_knob(model, ids[i], width);
  }
}

void controls_for(PanelModel& model, std::span<const ParamId> ids, Turning turning) {
  constexpr int across = 4;
  const auto is_choice = [&](ParamId id) {
    return model.rig().params().spec(id).kind == Kind::choice;
  };
  const float width = ImGui::GetContentRegionAvail().x / across;
  for (int count = 0; const ParamId id : ids) {
    if (is_choice(id)) continue;
    if (count++ % across != 0) ImGui::SameLine(0, 0);
    large_knob(model, id, width, turning);
  }
  for (const ParamId id : ids) {
    if (is_choice(id)) choice_row(model, id, turning);
  }
}

}  // namespace animac
