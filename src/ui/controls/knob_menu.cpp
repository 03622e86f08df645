#include "ui/controls/knob_menu.hpp"

#include <fmt/format.h>

#include "app/edit/mover_edits.hpp"
#include "app/edit/param_labels.hpp"
#include "ui/controls/mover_controls.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

constexpr float menu_width = 300;

// Of each of `count` buttons that fill a line.
float share_of_line(int count) {
  return (ImGui::GetContentRegionAvail().x + px(3)) / static_cast<float>(count) - px(3);
}

// The menu may hide the knob, so it shows that too.
void draw_menu_title(PanelModel& model, ParamId id) {
  const ParamSpec row = model.spec(id);
  const Range swing = model.swing(id);
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(38)});
  const ScreenBox box = record_place(model, "Knob menu");
  const ImVec2 left{box.low.x, box.middle().y};
  const float room = box.size().x - px(46);
  draw_dial(model, id, left + ImVec2(px(19), 0), px(14), false);
  write_within(left + ImVec2(px(46), px(-9)), room, param_title(model.rig(), id), palette::text,
               normal_font());
  const std::string value = value_text(row, model.setting(id));
  write_within(left + ImVec2(px(46), px(9)), room,
               swing.min == swing.max
                   ? value
                   : fmt::format("{}, and moves by {}", value, swing_text(row, swing)),
               swing.min == swing.max ? palette::faint : palette::violet, small_font());
}

void draw_hand_tools(PanelModel& model, ParamId id, const std::string& path) {
  const float width = share_of_line(4);
  const bool is_learning = model.learning() == path;
  if (button(
          model, is_learning ? "Stop learning" : "Learn a control",
          {.lit = is_learning ? palette::amber : 0, .width = 2 * width + px(3), .name = "Learn"})) {
    model.learn(path);
    ImGui::CloseCurrentPopup();
  }
  tooltip("Then move a knob, key or stick, and it will play this");
  ImGui::SameLine(0, px(3));
  if (button(model, "Reset", {.width = width, .name = "Reset knob"})) model.reset(id);
  ImGui::SameLine(0, px(3));
  const ParamValue now{id, model.setting(id)};
  const bool can_keep =
      !model.is_building() && model.may_edit() && now.value != model.rig().rest()[id] &&
      !std::ranges::binary_search(moved_ids(model.rig(), model.movers().motion), id);
  if (button(model, "Keep", {.enabled = can_keep, .width = width, .name = "Keep knob"}))
    model.defer([&model, now] { model.keep({&now, 1}); });
  tooltip("Makes this knob's position the rig's own, so that Save has it");
}

// The default map plays every bone, and is left to the list of mappings.
void draw_its_mappings(PanelModel& model, const std::string& path) {
  const std::vector<ParamId> playing = model.program().rig.params().match(path);
  const auto plays_it = [&](const Control& control) {
    return control.file && !control.command && std::ranges::count(playing, control.target) > 0;
  };
  for (int number = 0; const Mapping& mapping : model.mappings()) {
    if (mapping.state == Mapping::State::replaced ||
        std::ranges::none_of(mapping.controls, plays_it))
      continue;
    const std::string knob = knob_name(mapping.control());
    ImGui::PushID(number++);
    ImGui::AlignTextToFramePadding();
    write(knob + " plays it", palette::blue);
    align_right(px(68));
    if (button(model, "Unlearn", {.width = px(68), .name = "Unlearn " + knob}))
      model.unlearn(mapping);
    ImGui::PopID();
  }
}

struct Addition {
  const char* label;
  const char* name;
  const char* help;
  std::function<std::string(RigEditor&)> change;
};

void offer_addition(PanelModel& model, const Addition& addition, float width, bool enabled = true) {
  if (button(model, addition.label,
             {.enabled = enabled && model.may_edit(), .width = width, .name = addition.name}))
    add_mover_later(model, addition.change);
  tooltip(addition.help);
}

void draw_knob_additions(PanelModel& model, const ParamSpec& row, const std::string& path) {
  const auto follower = [&model, path](FollowerSource source) {
    return [&model, path, source](RigEditor& text) {
      return add_follower(text, model.program(), path, source);
    };
  };
  heading("Move this knob with");
  const float width = share_of_line(4);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  offer_addition(
      model,
      {"Oscillator", "Add oscillator", "Swings it to and fro, in time with the tempo",
       [&model, path](RigEditor& text) { return add_oscillator(text, model.program(), path); }},
      width);
  ImGui::SameLine(0, px(3));
  offer_addition(model,
                 {"Sound", "Add sound follower", "Pushes it as the song or the input gets louder",
                  follower(FollowerSource::level)},
                 width);
  ImGui::SameLine(0, px(3));
  offer_addition(model,
                 {"Envelope", "Add envelope", "Pushes it with each note that the voice plays",
                  follower(FollowerSource::envelope)},
                 width);
  ImGui::SameLine(0, px(3));
  offer_addition(model,
                 {"Spring", "Add spring", "Makes it overshoot and settle, whenever it is moved",
                  [path](RigEditor& text) { return add_spring(text, path); }},
                 width, can_spring(row));
  ImGui::PopStyleVar();
}

void draw_bone_additions(PanelModel& model, std::size_t bone) {
  heading("Give this limb");
  const float width = share_of_line(model.is_plugin ? 2 : 3);
  offer_addition(model,
                 {"A spring", "Add limb spring", "Lets it trail and wobble as the figure moves",
                  [bone](RigEditor& text) { return add_limb_spring(text, bone); }},
                 width);
  ImGui::SameLine(0, px(3));
  offer_addition(model,
                 {"A reach", "Add reach", "Takes its hand or foot to a point, and the limb follows",
                  [bone](RigEditor& text) { return add_reach(text, bone); }},
                 width);
  if (model.is_plugin) return;  // the chooser reads models in this process
  ImGui::SameLine(0, px(3));
  if (button(model, "A clip…", {.enabled = model.may_edit(), .width = width, .name = "Add clip"}))
    model.clip_chooser.open(model);
  tooltip("Moves the whole figure by motion capture, or by a model's animation");
  model.clip_chooser.draw(model);
}

void draw_mover_heading(PanelModel& model, Mover mover, const std::string& path, bool is_open) {
  const float tool_width = px(26);
  if (button(model, "##heading",
             {.lit = is_open ? palette::violet : 0,
              .width = ImGui::GetContentRegionAvail().x - tool_width - px(3),
              .name = "Edit " + path}))
    model.open_mover = path;
  const ScreenBox box = item_box();
  write_within({box.low.x + px(8), box.middle().y}, box.size().x - px(16), group_title(path),
               is_open ? palette::violet : palette::text);
  ImGui::SameLine(0, px(3));
  if (icon_button(model, "Remove " + path, Icon::remove,
                  {0, may_edit_mover(model, mover), tool_width}))
    remove_mover_later(model, mover);
}

// One is unfolded: the one last added or chosen, or else the last.
void draw_its_movers(PanelModel& model, ParamId id) {
  const std::vector<Mover> movers = model.movers().acting_on(id);
  if (movers.empty()) return;
  const auto path = [&](Mover mover) { return path_of(model.rig().params(), mover); };
  // Each menu remembers its own, since one may be opened from a knob in another.
  ImGuiStorage& state = *ImGui::GetStateStorage();
  const ImGuiID open_key = ImGui::GetID("open");
  const auto id_of = [&](Mover mover) {
    return static_cast<int>(ImGui::GetID(path(mover).c_str()));
  };
  if (const auto asked = std::ranges::find(movers, model.open_mover, path); asked != movers.end())
    state.SetInt(open_key, id_of(*asked));
  const auto chosen = std::ranges::find(movers, state.GetInt(open_key), id_of);
  const Mover open = chosen != movers.end() ? *chosen : movers.back();
  heading("What moves it");
  for (const Mover mover : movers) {
    ImGui::PushID(path(mover).c_str());
    draw_mover_heading(model, mover, path(mover), mover == open);
    if (mover == open) draw_mover(model, mover, Turning::changes_rig);
    ImGui::PopID();
  }
}

void draw_menu(PanelModel& model, ParamId id) {
  const std::string path = model.rig().params().path(id);
  const ParamSpec& row = model.rig().params().spec(id);
  draw_menu_title(model, id);
  draw_hand_tools(model, id, path);
  draw_its_mappings(model, path);
  if (!can_modulate(row)) return;
  draw_knob_additions(model, row, path);
  if (const auto bone = model.rig().params().bone_of(id)) draw_bone_additions(model, *bone);
  draw_its_movers(model, id);
  if (const char* reason = model.edit_blocker()) return write_wrapped(reason, palette::amber);
  if (!model.document().can_undo() && !model.document().can_redo()) return;
  ImGui::Separator();
  ImGui::AlignTextToFramePadding();
  write(model.document().is_changed() ? "Save keeps these changes." : "", palette::faint);
  undo_buttons(model);
}

// Over the knob's own pane, so as to leave the picture in sight, and under the knob if there is
// room.
void place_menu(float height) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float margin = px(6);
  const float width = px(menu_width);
  const float left = std::min(ImGui::GetItemRectMin().x,
                              ImGui::GetWindowPos().x + ImGui::GetWindowWidth() - width);
  ImGui::SetNextWindowPos(
      {std::max(std::min(left, screen.x - width - margin), margin),
       std::max(std::min(ImGui::GetItemRectMax().y + px(2), screen.y - height - margin), margin)});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y - 2 * margin});
}

}  // namespace

void offer_knob_menu(PanelModel& model, ParamId id) {
  ImGui::OpenPopupOnItemClick("menu", ImGuiPopupFlags_MouseButtonRight);
  if (!ImGui::IsPopupOpen("menu")) return;
  ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                      palette::faint, px(4));
  ImGuiStorage& state = *ImGui::GetStateStorage();
  const ImGuiID height = ImGui::GetID("menu height");
  place_menu(state.GetFloat(height));
  // The knob's pane may have a style of its own.
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(5)});
  ImGui::PushFont(small_font());
  if (ImGui::BeginPopup("menu")) {
    if (ImGui::IsWindowFocused() && !ImGui::GetIO().WantTextInput) close_on_escape();
    draw_menu(model, id);
    state.SetFloat(height, ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y);
    ImGui::EndPopup();
  }
  ImGui::PopFont();
  ImGui::PopStyleVar();
}

}  // namespace animac
