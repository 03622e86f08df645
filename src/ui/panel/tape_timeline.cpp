#include "ui/panel/tape_timeline.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/clock_text.hpp"
#include "core/base/maths.hpp"
#include "ui/controls/knobs.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

float timeline_x(const TapeStatus& tape, double time_s, float left, float right) {
  return std::lerp(
      left, right,
      saturate(static_cast<float>((time_s - tape.begin_s) / (tape.end_s - tape.begin_s))));
}

// Scaled to the lane's own range, so that a small move shows. A constant lane is not drawn.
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
  list.PathStroke(palette::with_alpha(colour_of(row), 220), 0, px(1.2F));
}

void draw_sound(std::span<const float> levels, const ScreenBox& box) {
  const float step = box.size().x / static_cast<float>(levels.size());
  for (float x = box.low.x; const float level : levels) {
    const float reach = level * box.size().y / 2;
    ImGui::GetWindowDrawList()->AddRectFilled({x, box.middle().y - reach},
                                              {x + step, box.middle().y + reach},
                                              palette::with_alpha(palette::faint, 170));
    x += step;
  }
}

// Draws a row's name and its empty lane, and returns the lane's bounds.
ScreenBox begin_row(std::string_view name, ImU32 colour, bool armed, float left) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ScreenBox box{{left, corner.y},
                      corner + ImVec2(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight())};
  write_at({corner.x + px(30), box.middle().y}, name, colour, 0, small_font());
  ImGui::GetWindowDrawList()->AddRectFilled(
      box.low, box.high, armed ? IM_COL32(46, 22, 22, 255) : palette::well, px(2));
  return box;
}

// Of those that the timeline shows.
bool is_armed_lane(const Frame& frame, const ParamTable& params, ParamId id) {
  if (const std::optional<std::size_t> bone = params.bone_of(id)) return frame.armed[*bone] != 0;
  return params.spec(id).is_note() ? frame.tape.notes_armed : frame.tape.camera_armed;
}

bool arm_button(LivePanelModel& model, const std::string& name, bool armed) {
  return icon_button(model, "Arm " + name, Icon::arm, {armed ? palette::red : 0, true, px(22)});
}

}  // namespace

void TapeTimeline::update_overview(LivePanelModel& model) {
  const TapeStatus& tape = model.frame().tape;
  if (open_count_ != model.app.open_count() || bones_ != model.program().rig.bone_names()) {
    open_count_ = model.app.open_count();
    bones_ = model.program().rig.bone_names();
    const PlayPlan& plan = model.app.plan();
    overview_ = std::make_unique<TapeOverview>(
        plan.tape.program.tape, plan.backing.sound, model.program().rig,
        TapeRange{to_flicks(tape.begin_s), to_flicks(tape.end_s)});
  }
  const ParamTable& params = model.program().rig.params();
  for (ParamId id = 0; model.frame().recording && id < params.size(); ++id) {
    if (is_armed_lane(model.frame(), params, id)) overview_->overdub(id);
  }
  const bool is_rehearsing =
      !model.frame().recording &&
      (std::ranges::count(model.frame().armed, 1) > 0 || tape.camera_armed || tape.notes_armed);
  if (!is_rehearsing) overview_->redraw(tape.time_s, model.frame().values);
}

void TapeTimeline::draw_ruler(LivePanelModel& model, float left) {
  const TapeStatus& tape = model.frame().tape;
  ImGui::SetCursorScreenPos({left, ImGui::GetCursorScreenPos().y});
  ImGui::InvisibleButton(
      "ruler",
      {std::max(ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ScrollbarSize, 1.0F), px(18)});
  const ScreenBox box = record_place(model, "Ruler");
  const auto time_at = [&](float x) {
    return static_cast<float>(
        std::lerp(tape.begin_s, tape.end_s, saturate((x - left) / box.size().x)));
  };
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive() && io.KeyShift && ImGui::IsMouseDragging(0)) {
    const auto [from, to] = std::minmax({time_at(io.MouseClickedPos[0].x), time_at(io.MousePos.x)});
    model.send(ControlCommand::loop_point(CommandType::loop_start, from));
    model.send(ControlCommand::loop_point(CommandType::loop_end, to));
  } else if (!io.KeyShift &&
             (ImGui::IsItemActivated() || (ImGui::IsItemActive() && io.MouseDelta.x != 0))) {
    model.send(ControlCommand{.type = CommandType::seek, .amount = time_at(io.MousePos.x)});
  }

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto x_of = [&](double time_s) { return timeline_x(tape, time_s, left, box.high.x); };
  if (tape.looping)
    list.AddRectFilled({x_of(tape.loop_from_s), box.low.y}, {x_of(tape.loop_to_s), box.high.y},
                       palette::with_alpha(palette::green, 50));
  const double least_s = (tape.end_s - tape.begin_s) * px(70) / box.size().x;
  constexpr std::array steps_s{0.1,  0.5,  1.0,   2.0,   5.0,   10.0,
                               30.0, 60.0, 120.0, 300.0, 600.0, 1800.0};
  const auto fitting = std::ranges::lower_bound(steps_s, least_s);
  const double step_s = fitting != steps_s.end() ? *fitting : 3600 * std::ceil(least_s / 3600);
  for (auto tick = static_cast<int>(std::ceil(tape.begin_s / step_s));
       tick * step_s < tape.end_s - least_s / 2; ++tick) {
    const float x = std::round(x_of(tick * step_s));
    list.AddLine({x, box.low.y + px(3)}, {x, box.high.y}, palette::hovered, px(1));
    write_at({x + px(4), box.middle().y}, tape_time_text(tick * step_s, step_s < 1 ? 1 : 0),
             palette::faint, 0, small_font());
  }
  const float head = x_of(tape.time_s);
  list.AddTriangleFilled({head - px(5), box.high.y - px(7)}, {head + px(5), box.high.y - px(7)},
                         {head, box.high.y},
                         model.frame().recording ? palette::red : palette::text);
}

void TapeTimeline::draw_sound_row(float left) {
  const ScreenBox box = begin_row("sound", palette::faint, false, left);
  ImGui::Dummy({px(22), box.size().y});
  draw_sound(overview_->sound(), box);
}

// A piano roll, scaled to the keys that are used.
void TapeTimeline::draw_notes_row(LivePanelModel& model, float left) {
  const ScreenBox box = begin_row("notes", palette::faint, model.notes_are_armed(), left);
  if (arm_button(model, "notes", model.notes_are_armed()))
    model.arm_notes(!model.notes_are_armed());
  std::vector<ImVec2> notes;  // column and key
  for (std::size_t slot = 0; slot < max_notes; ++slot) {
    const auto ids = model.program().rig.params().ids<spec::note_rows>(slot);
    const std::span<const float> velocities = overview_->lane(ids["note.*.velocity"]);
    const std::span<const float> keys = overview_->lane(ids["note.*.key"]);
    for (std::size_t i = 0; i < velocities.size(); ++i) {
      if (velocities[i] > 0) notes.emplace_back(static_cast<float>(i), keys[i]);
    }
  }
  if (notes.empty()) return;
  const auto [low, high] = std::ranges::minmax(notes, {}, &ImVec2::y);
  const float step = box.size().x / TapeOverview::columns;
  for (const ImVec2 note : notes) {
    const ImVec2 at{std::floor(box.low.x + step * note.x),
                    std::lerp(box.high.y - px(4), box.low.y + px(2),
                              (note.y - low.y + 1) / (high.y - low.y + 2))};
    ImGui::GetWindowDrawList()->AddRectFilled(at, at + ImVec2(std::ceil(step), px(2)),
                                              palette::green);
  }
}

void TapeTimeline::draw_camera_row(LivePanelModel& model, float left) {
  const ParamTable& params = model.program().rig.params();
  const bool armed = model.frame().tape.camera_armed;
  const ScreenBox box = begin_row("camera", palette::faint, armed, left);
  if (arm_button(model, "camera", armed)) {
    for (const ParamId id : params.match("camera.*")) model.send(Arm{id, !armed});
  }
  for (const ParamId id :
       {param_id("camera.yaw"), param_id("camera.pitch"), param_id("camera.zoom")})
    draw_lane(overview_->lane(id), params.spec(id), box);
}

void TapeTimeline::draw_bone_row(LivePanelModel& model, std::size_t bone, float left) {
  const Rig& rig = model.program().rig;
  const std::string& name = rig.bones()[bone].name;
  const bool armed = model.frame().armed[bone] != 0;
  const ScreenBox box =
      begin_row(name, bone == model.bone() ? palette::amber : palette::text, armed, left);
  ImGui::PushID(static_cast<int>(bone));
  if (arm_button(model, name, armed))
    model.send(ControlCommand{CommandType::arm, static_cast<int>(bone) + 1});
  ImGui::PopID();
  for (const ParamId id :
       {param_id("bone.*.theta", bone), param_id("bone.*.phi", bone), param_id("bone.*.r", bone)})
    draw_lane(overview_->lane(id), rig.params().spec(id), box);
}

void TapeTimeline::draw(LivePanelModel& model) {
  update_overview(model);
  const float left = ImGui::GetCursorScreenPos().x + px(128);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(2)});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, px(2)});
  draw_ruler(model, left);
  if (ImGui::BeginChild("lanes", {0, 0}, false, ImGuiWindowFlags_AlwaysVerticalScrollbar)) {
    const ImVec2 corner = ImGui::GetWindowPos();
    const float head = timeline_x(model.frame().tape, model.frame().tape.time_s, left,
                                  corner.x + ImGui::GetContentRegionAvail().x);
    if (!overview_->sound().empty()) draw_sound_row(left);
    if (model.frame().has_voice || model.shows_voice || model.notes_are_armed())
      draw_notes_row(model, left);
    draw_camera_row(model, left);
    ImGuiListClipper rows;
    rows.Begin(static_cast<int>(bones_.size()), ImGui::GetFrameHeightWithSpacing());
    while (rows.Step()) {
      for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row)
        draw_bone_row(model, model.program().rig.parents_first()[row], left);
    }
    ImGui::GetWindowDrawList()->AddLine(
        {head, corner.y}, {head, corner.y + ImGui::GetWindowHeight()},
        model.frame().recording ? palette::red : palette::text, px(1));
  }
  ImGui::EndChild();
  ImGui::PopStyleVar(2);
}

}  // namespace animac
