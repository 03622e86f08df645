#include "ui/panel/mappings_pane.hpp"

#include <fmt/format.h>

#include "app/edit/param_labels.hpp"
#include "core/base/text.hpp"
#include "load/formats/controls/control_reader.hpp"
#include "ui/controls/dial.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

std::string map_title(const LivePanelModel& model, const Mapping& mapping) {
  const Control& control = mapping.control();
  if (!control.file) return "Default map";
  if (is_from_file(mapping, model.playing().learned_file)) return "Learned";
  if (control.file->name == model.playing().rig_file.string()) return "In the rig";
  return std::filesystem::path(control.file->name).stem().string();
}

// Of a knob that follows the bank or the chosen bone, what it plays just now.
const Control& current_control(const LivePanelModel& model, const Mapping& mapping) {
  const auto enabled = std::ranges::find_if(mapping.controls, [&](const Control& control) {
    return model.frame().selection.enables(control);
  });
  return enabled != mapping.controls.end() ? *enabled : mapping.control();
}

std::string what_it_plays(const LivePanelModel& model, const Mapping& mapping) {
  const Control& control = current_control(model, mapping);
  if (control.command) {
    const CommandType type = control.command->type;
    const int number = control.command->number;
    if (type == CommandType::none) return "nothing";
    if (type == CommandType::morph)
      return fmt::format("scene {} to {}", number, control.command->to_scene());
    std::string words(command_words.at(static_cast<std::size_t>(type)));
    std::ranges::replace(words, '_', ' ');
    return number > 0 && type != CommandType::clock ? fmt::format("{} {}", words, number) : words;
  }
  const auto others = std::ranges::count_if(mapping.controls, [&](const Control& each) {
    return &each != &control && each.bank == control.bank && each.bone == control.bone;
  });
  return fmt::format("{}{}", param_title(model.program().rig, control.target),
                     others > 0 ? fmt::format(" and {} more", others) : "");
}

bool has_takeover(const Control& control) { return control.knob_mode == KnobMode::position; }

// A factor has no unit.
ParamSpec range_spec(const LivePanelModel& model, const Control& control) {
  ParamSpec row = Movers::of(model.program()).knob_spec(control.target);
  if (control.blend != Blend::replace) row.limits = {-1e6F, 1e6F};
  if (control.blend == Blend::multiply) row.unit = Unit::ratio;
  if (control.blend == Blend::multiply) row.travel = {0, 2};
  return row;
}

std::string summary_of(const LivePanelModel& model, const Mapping& mapping) {
  const Control& control = current_control(model, mapping);
  if (mapping.state == Mapping::State::replaced) return "a later mapping has taken this knob";
  if (mapping.state == Mapping::State::unplugged) return control.port + " is not plugged in";
  if (control.command) return control.port;
  constexpr auto verbs = std::to_array<std::string_view>({"sets", "adds", "multiplies by"});
  std::string text =
      control.is_encoder() && control.endless
          ? "goes round for ever"
          : fmt::format("{} {}", verbs[static_cast<std::size_t>(control.blend)],
                        swing_text(range_spec(model, control), {control.first, control.last}));
  if (mapping.is_reversed()) text += ", reversed";
  if (control.curve != 1) text += fmt::format(", curve {:.2g}", control.curve);
  if (has_takeover(control))
    text += fmt::format(", {}", takeovers[static_cast<std::size_t>(control.takeover)]);
  if (control.bank > 0) text += fmt::format(", bank {}", control.bank);
  if (control.bone > 0) text += ", the chosen bone";
  return text;
}

// Each change is written to the file, so this gives a number only when it is let go.
std::optional<float> released_number(LivePanelModel& model, const char* name, float value,
                                     const std::function<void(float&)>& widget) {
  ImGui::PushID(name);
  ImGuiStorage& state = *ImGui::GetStateStorage();
  const ImGuiID is_held = ImGui::GetID("is held");
  const ImGuiID held_value = ImGui::GetID("held value");
  float shown = state.GetBool(is_held) ? state.GetFloat(held_value) : value;
  widget(shown);
  record_place(model, name);
  state.SetBool(is_held, ImGui::IsItemActive());
  state.SetFloat(held_value, shown);
  ImGui::PopID();
  return ImGui::IsItemDeactivatedAfterEdit() && shown != value ? std::optional(shown)
                                                               : std::nullopt;
}

std::optional<Range> draw_range(LivePanelModel& model, const Control& control) {
  const ParamSpec row = range_spec(model, control);
  const float span = row.travel.max - row.travel.min;
  const char* format = row.unit == Unit::degrees                 ? "%.0f°"
                       : span >= 100 || row.kind == Kind::choice ? "%.0f"
                                                                 : "%.3f";
  row_label("range");
  const float width = (ImGui::GetContentRegionAvail().x - px(2)) / 2;
  const auto end = [&](const char* name, float value, const char* help) {
    const std::optional<float> moved = released_number(model, name, value, [&](float& shown) {
      ImGui::SetNextItemWidth(width);
      ImGui::DragFloat("##end", &shown, span / px(400), std::max(row.limits.min, -1e6F),
                       std::min(row.limits.max, 1e6F), format, ImGuiSliderFlags_AlwaysClamp);
    });
    tooltip(fmt::format("{}. Drag it, or double-click to type.", help));
    return moved;
  };
  const auto first = end("Range start", control.first, "With the knob right down");
  ImGui::SameLine(0, px(2));
  const auto last = end("Range end", control.last, "With the knob right up");
  if (!first && !last) return std::nullopt;
  return Range{first.value_or(control.first), last.value_or(control.last)};
}

// The output, from the knob's start on the left to its end.
void draw_response(Control control, float curve) {
  constexpr int steps = 16;
  control.curve = curve;
  ImGui::Dummy({px(36), ImGui::GetFrameHeight()});
  const ScreenBox box = item_box();
  const auto [low, high] = std::minmax(control.first, control.last);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.low, box.high, palette::well, px(4));
  for (int step = 0; step <= steps && high > low; ++step) {
    const float along = static_cast<float>(step) / steps;
    const float up = (static_cast<float>(control.output_at(along)) - low) / (high - low);
    list.PathLineTo({std::lerp(box.low.x + px(4), box.high.x - px(4), along),
                     std::lerp(box.high.y - px(3), box.low.y + px(3), up)});
  }
  list.PathStroke(palette::green, 0, px(1.4F));
}

std::optional<float> draw_curve(LivePanelModel& model, const Control& control) {
  row_label("curve");
  float latest = control.curve;
  const auto curve = released_number(model, "Curve", control.curve, [&](float& shown) {
    ImGui::SetNextItemWidth(-px(38));
    ImGui::SliderFloat(
        "##curve", &shown, 0.1F, 10, shown == 1 ? "" : "%.1f",
        ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput);
    latest = shown = std::round(shown * 10) / 10;
  });
  tooltip("To the right gives finer control near the start, or near the middle of an even range");
  ImGui::SameLine(0, px(2));
  draw_response(control, latest);
  return curve;
}

// Returns whether it was changed.
bool draw_mapping_editor(LivePanelModel& model, const Mapping& mapping) {
  constexpr auto directions = std::to_array<std::string_view>({"forward", "reversed"});
  const Control& control = mapping.control();
  const std::size_t direction = mapping.is_reversed() ? 1 : 0;
  ControlChange change{.range = draw_range(model, control)};
  row_label("direction");
  change.reverses = word_buttons(model, "Direction", directions, direction,
                                 {"Which way the value goes as the knob goes up"})
                        .value_or(direction) != direction;
  if (has_takeover(control)) {
    change.curve = draw_curve(model, control);
    const auto now = static_cast<std::size_t>(control.takeover);
    row_label("takeover");
    const std::size_t word =
        word_buttons(
            model, "Takeover", takeovers, now,
            {"If the knob and the value differ, the value jumps to the knob",
             "If the knob and the value differ, the knob does nothing until it passes the value",
             "If the knob and the value differ, its moves are scaled until they meet"})
            .value_or(now);
    if (word != now) change.takeover = static_cast<Takeover>(word);
  }
  ImGui::Spacing();
  if (!change.range && !change.curve && !change.takeover && !change.reverses) return false;
  model.change_mapping(mapping, change);
  return true;
}

// Returns whether it was clicked.
bool draw_mapping_row(LivePanelModel& model, const Mapping& mapping, bool is_open) {
  const float tool_width = px(26);
  const ImVec2 size{ImGui::GetContentRegionAvail().x - tool_width - px(3), px(39)};
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (!ImGui::IsRectVisible(size)) {
    ImGui::Dummy(size);
    return false;
  }
  const Control& control = mapping.control();
  const std::string knob = knob_name(control);
  const bool is_clicked = ImGui::InvisibleButton("row", size);
  record_place(model, "Mapping " + knob);
  tooltip(fmt::format(
      "{}{}{} plays {}.{}{}", knob, control.port.empty() ? "" : " of ", control.port,
      what_it_plays(model, mapping),
      control.command || mapping.state == Mapping::State::replaced ? "" : "\nClick to change how.",
      control.file ? "\n\n" + control.file->name : ""));
  if (is_open || ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        corner, corner + size, is_open ? palette::with_alpha(palette::amber, 26) : palette::raised,
        px(4));
  }
  const bool acts = mapping.state == Mapping::State::in_force;
  const float column = px(100);
  write_within(corner + ImVec2(px(6), px(11)), column - px(10), knob,
               acts ? palette::blue : palette::faint);
  write_within(corner + ImVec2(column, px(11)), size.x - column, what_it_plays(model, mapping),
               !acts     ? palette::faint
               : is_open ? palette::amber
                         : palette::text);
  write_within(corner + ImVec2(px(6), px(26)), size.x - px(6), summary_of(model, mapping),
               palette::faint);
  ImGui::SameLine(0, px(3));
  if (icon_button(model, "Unlearn " + knob, Icon::remove, {.width = tool_width}))
    model.unlearn(mapping);
  return is_clicked;
}

// One mapping is unfolded. It is known by its knob and its target, which a copy has too.
void draw_map(LivePanelModel& model, std::span<const Mapping> mappings, ImGuiID open_key) {
  ImGuiStorage& state = *ImGui::GetStateStorage();
  for (int number = 0; const Mapping& mapping : mappings) {
    const Control& control = mapping.control();
    const bool is_learned = is_from_file(mapping, model.playing().learned_file);
    if (mapping.state == Mapping::State::replaced && !is_learned) continue;
    const bool can_open = !control.command && mapping.state != Mapping::State::replaced;
    const auto identity = static_cast<int>(
        hash_of(fmt::format("{} {} {}", knob_name(control), control.port, control.target)));
    const bool is_open = can_open && state.GetInt(open_key) == identity;
    ImGui::PushID(number++);
    if (draw_mapping_row(model, mapping, is_open)) state.SetInt(open_key, is_open ? 0 : identity);
    if (is_open && draw_mapping_editor(model, mapping) && !is_learned)
      ImGui::SetScrollY(0);  // where its copy will be
    ImGui::PopID();
  }
}

void draw_mapping_tools(LivePanelModel& model) {
  ImGui::AlignTextToFramePadding();
  write("Which knob plays what", palette::faint);
  const MidiLearn& learn = model.host().midi_learn();
  undo_buttons(model, " mapping", learn.can_undo(false), learn.can_undo(true),
               [&](bool again) { model.undo_mapping(again); });
}

}  // namespace

void draw_mappings(LivePanelModel& model) {
  ImGui::PushFont(small_font());
  draw_mapping_tools(model);
  if (ImGui::BeginChild("maps")) {
    const ImGuiID open_key = ImGui::GetID("open");
    std::span<const Mapping> rest = model.mappings();
    if (rest.empty() || !is_from_file(rest.front(), model.playing().learned_file))
      write_wrapped(
          "Nothing is learned yet. Right-click any knob, press Learn a control, and move one on "
          "your controller.");
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(3)});
    // A file's mappings are together, since each file's layers are above the last's.
    while (!rest.empty()) {
      const Control& first = rest.front().control();
      const auto end = std::ranges::find_if(
          rest, [&](const Mapping& each) { return each.control().file != first.file; });
      const std::span<const Mapping> map(rest.begin(), end);
      const std::string title = map_title(model, rest.front());
      const bool is_learned = is_from_file(rest.front(), model.playing().learned_file);
      rest = rest.subspan(map.size());
      const auto is_shown = [](const Mapping& each) {
        return each.state != Mapping::State::replaced;
      };
      if (!is_learned && std::ranges::none_of(map, is_shown)) continue;

      ImGui::PushID(
          first.file
              ? (first.file->name + (first.layer == controller_layer ? first.port : "")).c_str()
              : "");
      const bool is_open =
          ImGui::CollapsingHeader("##map", first.file ? ImGuiTreeNodeFlags_DefaultOpen : 0);
      const ScreenBox box = record_place(model, "Map " + title);
      write_within({box.low.x + px(30), box.middle().y}, box.size().x - px(36), title,
                   palette::text);
      if (is_open) draw_map(model, map, open_key);
      ImGui::PopID();
    }
    ImGui::PopStyleVar();
  }
  ImGui::EndChild();
  ImGui::PopFont();
}

}  // namespace animac
