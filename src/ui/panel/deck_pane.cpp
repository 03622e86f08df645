#include "ui/panel/deck_pane.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/clock_text.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

constexpr int scene_buttons = 8;

bool has_timeline(const LivePanelModel& model) {
  return model.frame().tape.present && !model.frame().tape.from_input && !model.is_building();
}

// A right click learns the same action.
void command_icon(LivePanelModel& model, const char* name, Icon icon, CommandType type,
                  ImU32 lit = 0) {
  const ButtonStyle style{lit, has_timeline(model) || type == CommandType::record, 0,
                          std::string(command_words[static_cast<std::size_t>(type)])};
  if (icon_button(model, name, icon, style)) model.send(ControlCommand{type});
  ImGui::SameLine(0, px(3));
}

void command_button(LivePanelModel& model, const char* label, CommandType type, ImU32 lit,
                    const char* help) {
  if (button(model, label,
             {lit, true, 0, std::string(command_words[static_cast<std::size_t>(type)])}))
    model.send(ControlCommand{type});
  tooltip(help);
  ImGui::SameLine(0, px(3));
}

void draw_transport(LivePanelModel& model) {
  const TapeStatus& tape = model.frame().tape;
  command_icon(model, "Rewind", Icon::rewind, CommandType::rewind);
  command_icon(model, "Previous frame", Icon::previous, CommandType::previous_frame);
  command_icon(model, "Play or pause", tape.rolling ? Icon::pause : Icon::play, CommandType::play,
               tape.rolling ? palette::green : 0);
  command_icon(model, "Next frame", Icon::next, CommandType::next_frame);
  command_icon(model, "Record", Icon::record, CommandType::record,
               model.frame().recording ? palette::red : 0);
  ImGui::SameLine(0, px(10));
  if (!has_timeline(model)) {
    const std::filesystem::path take = model.host().last_take();
    if (!model.frame().recording && !take.empty() && !tape.present) {
      if (button(model, "Play the take"))
        model.defer([&model, take] { model.app.open_file(take.string()); });
      return tooltip(take.string());
    }
    ImGui::AlignTextToFramePadding();
    return write(model.frame().recording ? "Recording"
                 : tape.from_input       ? "The tape is on the inputs"
                 : tape.present          ? ""
                                         : "Record a take, or drop a tape here",
                 model.frame().recording ? palette::red : palette::faint);
  }
  ImGui::Dummy({px(62), ImGui::GetFrameHeight()});
  write_at({ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + ImGui::GetFrameHeight() / 2},
           tape_time_text(tape.time_s), palette::text);
  ImGui::SameLine();
  const std::vector<std::string> speeds{"×0.125", "×0.25", "×0.5", "×1", "×2", "×4"};
  ImGui::SetNextItemWidth(px(84));
  if (const auto chosen =
          picker(model, "Speed", fmt::format("×{:.3g}", std::abs(tape.speed)), speeds))
    model.send(ControlCommand{
        .type = CommandType::speed,
        .amount = std::ldexp(tape.speed < 0 ? -0.125F : 0.125F, static_cast<int>(*chosen))});
  ImGui::SameLine(0, px(3));
  command_button(model, "Reverse", CommandType::reverse, tape.speed < 0 ? palette::green : 0,
                 "Play backward");
  command_button(model, "Loop", CommandType::loop, tape.looping ? palette::green : 0,
                 "Shift-drag along the ruler to mark a loop");
  command_button(model, "Touch", CommandType::touch, tape.touch ? palette::red : 0,
                 "Moving a knob arms it");
  command_button(model, "Undo layer", CommandType::undo, 0, "Take the last pass off the overdub");
  if (button(model, "Eject", {.enabled = !model.frame().recording}))
    model.defer([&model] { model.app.eject(); });
  tooltip("Takes the tape off. Stop recording first.");
}

}  // namespace

float DeckPane::height(const LivePanelModel& model) {
  return ImGui::GetFrameHeight() + px(16) +
         (has_timeline(model) ? std::max(px(120), 0.22F * ImGui::GetIO().DisplaySize.y) : 0);
}

void DeckPane::draw_scenes(LivePanelModel& model) {
  align_right(px(scene_buttons * 31 + 184));
  ImGui::AlignTextToFramePadding();
  write("Scenes", palette::faint);
  for (int number = 1; number <= scene_buttons; ++number) {
    const auto scene = std::ranges::find(model.program().scenes, number, &Scene::number);
    const bool is_there = scene != model.program().scenes.end();
    const ImU32 lit = is_storing_                               ? palette::red
                      : model.frame().selection.scene == number ? palette::amber
                      : is_there                                ? palette::green
                                                                : 0;
    ImGui::SameLine(0, px(number == 1 ? 8 : 3));
    const bool pressed =
        button(model, std::to_string(number), {lit, true, px(28), fmt::format("scene {}", number)});
    tooltip(!is_there             ? "Empty. Press Store and then this."
            : scene->name.empty() ? fmt::format("Scene {}", number)
                                  : scene->name);
    if (pressed)
      model.send(ControlCommand{
          std::exchange(is_storing_, false) ? CommandType::store : CommandType::scene, number});
  }
  ImGui::SameLine(0, px(8));
  if (button(model, "Store", {is_storing_ ? palette::red : 0, true, px(54)}))
    is_storing_ = !is_storing_;
  tooltip("Then press a number, to keep the pose there");
  ImGui::SameLine(0, px(3));
  if (button(model, "Neutral", {0, true, px(66), "neutral"}))
    model.send(ControlCommand{CommandType::neutral});
  tooltip("Take every hand off the pose");
}

void DeckPane::draw(LivePanelModel& model) {
  draw_transport(model);
  draw_scenes(model);
  if (has_timeline(model)) timeline_.draw(model);
}

}  // namespace animac
