#include "ui/panel/deck_pane.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/maths.hpp"
#include "ui/panel/widgets.hpp"

namespace animac {
namespace {

constexpr int scene_buttons = 8;

bool has_timeline(const Board& board) {
  return board.frame().tape.present && !board.frame().tape.wired && !board.is_building();
}

std::string deck_clock(double time_s, int places) {
  const double size_s = std::round(std::abs(time_s) * 100) / 100;
  return fmt::format("{}{:.0f}:{:0{}.{}f}", time_s < 0 ? "-" : "", std::floor(size_s / 60),
                     std::fmod(size_s, 60), places > 0 ? 3 + places : 2, places);
}

// A right click learns the same action.
void order_icon(Board& board, const char* name, Icon icon, Verb verb, ImU32 lit = 0) {
  const ButtonStyle style{lit, has_timeline(board) || verb == Verb::record, 0,
                          std::string(verb_words[static_cast<std::size_t>(verb)])};
  if (icon_button(board, name, icon, style)) board.send(Order{verb});
  ImGui::SameLine(0, px(3));
}

void order_button(Board& board, const char* label, Verb verb, ImU32 lit, const char* help) {
  if (button(board, label, {lit, true, 0, std::string(verb_words[static_cast<std::size_t>(verb)])}))
    board.send(Order{verb});
  hint(help);
  ImGui::SameLine(0, px(3));
}

void draw_transport(Board& board) {
  const TapeStatus& tape = board.frame().tape;
  order_icon(board, "Rewind", Icon::rewind, Verb::rewind);
  order_icon(board, "Previous frame", Icon::previous, Verb::previous_frame);
  order_icon(board, "Play or pause", tape.rolling ? Icon::pause : Icon::play, Verb::play,
             tape.rolling ? ink::green : 0);
  order_icon(board, "Next frame", Icon::next, Verb::next_frame);
  order_icon(board, "Record", Icon::record, Verb::record, board.frame().recording ? ink::red : 0);
  ImGui::SameLine(0, px(10));
  if (!has_timeline(board)) {
    const std::filesystem::path take = board.performance().last_take();
    if (!board.frame().recording && !take.empty() && !tape.present) {
      if (button(board, "Play the take"))
        board.later([&board, take] { board.evening.take_file(take.string()); });
      return hint(take.string());
    }
    ImGui::AlignTextToFramePadding();
    return write(board.frame().recording ? "Recording"
                 : tape.wired            ? "The tape is on the inputs"
                 : tape.present          ? ""
                                         : "Record a take, or drop a tape here",
                 board.frame().recording ? ink::red : ink::faint);
  }
  ImGui::Dummy({px(62), ImGui::GetFrameHeight()});
  write_at({ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + ImGui::GetFrameHeight() / 2},
           deck_clock(tape.time_s, 2), ink::text);
  ImGui::SameLine();
  const std::vector<std::string> speeds{"×0.125", "×0.25", "×0.5", "×1", "×2", "×4"};
  ImGui::SetNextItemWidth(px(84));
  if (const auto chosen =
          picker(board, "Speed", fmt::format("×{:.3g}", std::abs(tape.speed)), speeds))
    board.send(
        Order{.verb = Verb::speed,
              .amount = std::ldexp(tape.speed < 0 ? -0.125F : 0.125F, static_cast<int>(*chosen))});
  ImGui::SameLine(0, px(3));
  order_button(board, "Reverse", Verb::reverse, tape.speed < 0 ? ink::green : 0, "Play backward");
  order_button(board, "Loop", Verb::loop, tape.looping ? ink::green : 0,
               "Shift-drag along the ruler to mark a loop");
  order_button(board, "Touch", Verb::touch, tape.touch ? ink::red : 0, "Moving a knob arms it");
  order_button(board, "Undo layer", Verb::undo, 0, "Take the last pass off the overdub");
  if (button(board, "Eject", {.enabled = !board.frame().recording}))
    board.later([&board] { board.evening.eject(); });
}

float timeline_x(const TapeStatus& tape, double time_s, float left, float right) {
  return std::lerp(
      left, right,
      saturate(static_cast<float>((time_s - tape.begin_s) / (tape.end_s - tape.begin_s))));
}

// Scaled to what it does, so that a small move shows. One that is still is left out.
void draw_lane(std::span<const float> lane, const ParamSpec& row, const ScreenBox& box) {
  if (lane.empty()) return;
  std::vector<float> values{lane.front()};
  for (const float value : lane.subspan(1))
    values.push_back(row.wrap == Wrap::none
                         ? value
                         : values.back() + static_cast<float>(centred_deg(value - values.back())));
  const auto [low, high] = std::ranges::minmax(values);
  if (!(high - low > 0.005F * (row.travel.max - row.travel.min))) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (std::size_t i = 0; i < values.size(); ++i) {
    list.PathLineTo(
        {box.low.x + box.size().x * static_cast<float>(i) / static_cast<float>(values.size()),
         std::lerp(box.high.y - px(3), box.low.y + px(3), (values[i] - low) / (high - low))});
  }
  list.PathStroke(ink::thinned(colour_of(row), 220), 0, px(1.2F));
}

void draw_sound(std::span<const float> levels, const ScreenBox& box) {
  const float step = box.size().x / static_cast<float>(levels.size());
  for (float x = box.low.x; const float level : levels) {
    const float reach = level * box.size().y / 2;
    ImGui::GetWindowDrawList()->AddRectFilled({x, box.middle().y - reach},
                                              {x + step, box.middle().y + reach},
                                              ink::thinned(ink::faint, 170));
    x += step;
  }
}

}  // namespace

float DeckPane::height(const Board& board) {
  return ImGui::GetFrameHeight() + px(16) +
         (has_timeline(board) ? std::max(px(120), 0.22F * ImGui::GetIO().DisplaySize.y) : 0);
}

void DeckPane::draw_scenes(Board& board) {
  align_right(px(scene_buttons * 31 + 184));
  ImGui::AlignTextToFramePadding();
  write("Scenes", ink::faint);
  for (int number = 1; number <= scene_buttons; ++number) {
    const auto scene = std::ranges::find(board.act().scenes, number, &Scene::number);
    const bool is_there = scene != board.act().scenes.end();
    const ImU32 lit = is_storing_                            ? ink::red
                      : board.frame().cursor.scene == number ? ink::amber
                      : is_there                             ? ink::green
                                                             : 0;
    ImGui::SameLine(0, px(number == 1 ? 8 : 3));
    const bool pressed =
        button(board, std::to_string(number), {lit, true, px(28), fmt::format("scene {}", number)});
    hint(!is_there             ? "Empty. Press Store and then this."
         : scene->name.empty() ? fmt::format("Scene {}", number)
                               : scene->name);
    if (pressed)
      board.send(Order{std::exchange(is_storing_, false) ? Verb::store : Verb::scene, number});
  }
  ImGui::SameLine(0, px(8));
  if (button(board, "Store", {is_storing_ ? ink::red : 0, true, px(54)}))
    is_storing_ = !is_storing_;
  hint("Then press a number, to keep the pose there");
  ImGui::SameLine(0, px(3));
  if (button(board, "Neutral", {0, true, px(66), "neutral"})) board.send(Order{Verb::neutral});
  hint("Take every hand off the pose");
}

void DeckPane::survey(Board& board) {
  const TapeStatus& tape = board.frame().tape;
  if (opening_ != board.evening.openings() || bones_ != board.act().rig.bone_names()) {
    opening_ = board.evening.openings();
    bones_ = board.act().rig.bone_names();
    const PlayPlan& plan = board.evening.plan();
    overview_ =
        std::make_unique<Overview>(plan.tape.act.tape, plan.accompaniment.sound, board.act().rig,
                                   Passage{to_flicks(tape.begin_s), to_flicks(tape.end_s)});
  }
  const bool is_rehearsing =
      !board.frame().recording && std::ranges::count(board.frame().armed, 1) > 0;
  if (!is_rehearsing) overview_->redraw(tape.time_s, board.frame().values);
}

void DeckPane::draw_ruler(Board& board, float left) {
  const TapeStatus& tape = board.frame().tape;
  ImGui::SetCursorScreenPos({left, ImGui::GetCursorScreenPos().y});
  ImGui::InvisibleButton(
      "ruler",
      {std::max(ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ScrollbarSize, 1.0F), px(18)});
  const ScreenBox box = note_place(board, "Ruler");
  const auto time_at = [&](float x) {
    return static_cast<float>(
        std::lerp(tape.begin_s, tape.end_s, saturate((x - left) / box.size().x)));
  };
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive() && io.KeyShift && ImGui::IsMouseDragging(0)) {
    const auto [from, to] = std::minmax({time_at(io.MouseClickedPos[0].x), time_at(io.MousePos.x)});
    board.send(Order{Verb::loop_start, 0, 1, from});
    board.send(Order{Verb::loop_end, 0, 1, to});
  } else if (!io.KeyShift &&
             (ImGui::IsItemActivated() || (ImGui::IsItemActive() && io.MouseDelta.x != 0))) {
    board.send(Order{.verb = Verb::seek, .amount = time_at(io.MousePos.x)});
  }

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto x_of = [&](double time_s) { return timeline_x(tape, time_s, left, box.high.x); };
  if (tape.looping)
    list.AddRectFilled({x_of(tape.loop_from_s), box.low.y}, {x_of(tape.loop_to_s), box.high.y},
                       ink::thinned(ink::green, 50));
  const double least_s = (tape.end_s - tape.begin_s) * px(70) / box.size().x;
  constexpr std::array steps_s{0.1,  0.5,  1.0,   2.0,   5.0,   10.0,
                               30.0, 60.0, 120.0, 300.0, 600.0, 1800.0};
  const auto fitting = std::ranges::lower_bound(steps_s, least_s);
  const double step_s = fitting != steps_s.end() ? *fitting : 3600 * std::ceil(least_s / 3600);
  for (auto tick = static_cast<int>(std::ceil(tape.begin_s / step_s));
       tick * step_s < tape.end_s - least_s / 2; ++tick) {
    const float x = std::round(x_of(tick * step_s));
    list.AddLine({x, box.low.y + px(3)}, {x, box.high.y}, ink::hovered, px(1));
    write_at({x + px(4), box.middle().y}, deck_clock(tick * step_s, step_s < 1 ? 1 : 0), ink::faint,
             0, small_font());
  }
  const float head = x_of(tape.time_s);
  list.AddTriangleFilled({head - px(5), box.high.y - px(7)}, {head + px(5), box.high.y - px(7)},
                         {head, box.high.y}, board.frame().recording ? ink::red : ink::text);
}

// Row -2 is the sound, -1 the camera, and the rest are bones.
void DeckPane::draw_row(Board& board, int row, float left) {
  const Rig& rig = board.act().rig;
  const std::size_t bone = row >= 0 ? rig.parents_first()[row] : 0;
  const std::string name = row == -2 ? "sound" : row == -1 ? "camera" : rig.bones()[bone].name;
  const bool armed =
      row >= 0 ? board.frame().armed[bone] != 0 : row == -1 && board.frame().tape.camera_armed;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = ImGui::GetFrameHeight();
  const ScreenBox box{{left, corner.y},
                      {corner.x + ImGui::GetContentRegionAvail().x, corner.y + height}};

  ImGui::PushID(row);
  if (row == -2) {
    ImGui::Dummy({px(22), height});
  } else if (icon_button(board, "Arm " + name, Icon::arm, {armed ? ink::red : 0, true, px(22)})) {
    if (row >= 0) board.send(Order{Verb::arm, static_cast<int>(bone) + 1});
    for (const ParamId id : row < 0 ? rig.params().match("camera.*") : std::vector<ParamId>{})
      board.send(Arm{id, !armed});
  }
  ImGui::PopID();
  write_at({corner.x + px(30), box.middle().y}, name,
           row >= 0 && bone == board.bone() ? ink::amber
           : row >= 0                       ? ink::text
                                            : ink::faint,
           0, small_font());
  ImGui::GetWindowDrawList()->AddRectFilled(box.low, box.high,
                                            armed ? IM_COL32(46, 22, 22, 255) : ink::well, px(2));

  if (row == -2) return draw_sound(overview_->sound(), box);
  const std::array camera{param_id("camera.yaw"), param_id("camera.pitch"),
                          param_id("camera.zoom")};
  const std::array limb{param_id("bone.*.theta", bone), param_id("bone.*.phi", bone),
                        param_id("bone.*.r", bone)};
  for (const ParamId id : row < 0 ? camera : limb)
    draw_lane(overview_->lane(id), rig.params().spec(id), box);
}

void DeckPane::draw_timeline(Board& board) {
  survey(board);
  const float left = ImGui::GetCursorScreenPos().x + px(128);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(2)});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, px(2)});
  draw_ruler(board, left);
  if (ImGui::BeginChild("lanes", {0, 0}, false, ImGuiWindowFlags_AlwaysVerticalScrollbar)) {
    const ImVec2 corner = ImGui::GetWindowPos();
    const float head = timeline_x(board.frame().tape, board.frame().tape.time_s, left,
                                  corner.x + ImGui::GetContentRegionAvail().x);
    const int first = overview_->sound().empty() ? -1 : -2;
    ImGuiListClipper rows;
    rows.Begin(static_cast<int>(bones_.size()) - first, ImGui::GetFrameHeightWithSpacing());
    while (rows.Step()) {
      for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row)
        draw_row(board, first + row, left);
    }
    ImGui::GetWindowDrawList()->AddLine({head, corner.y},
                                        {head, corner.y + ImGui::GetWindowHeight()},
                                        board.frame().recording ? ink::red : ink::text, px(1));
  }
  ImGui::EndChild();
  ImGui::PopStyleVar(2);
}

void DeckPane::draw(Board& board) {
  draw_transport(board);
  draw_scenes(board);
  if (has_timeline(board)) draw_timeline(board);
}

}  // namespace animac
