#include "ui/panel/top_bar.hpp"

#include <fmt/format.h>

#include "app/live/input/key_bindings.hpp"
#include "ui/controls/widgets.hpp"
#include "ui/panel/time_bar.hpp"
#include "ui/panel/window.hpp"

namespace animac {
namespace {

void draw_look(LivePanelModel& model, ScreenLook& look) {
  const std::vector<std::string> names(phosphor_names.begin(), phosphor_names.end());
  ImGui::PushItemWidth(px(230));
  if (const auto chosen =
          picker(model, "Phosphor", names[static_cast<std::size_t>(look.phosphor_type)], names))
    look.phosphor_type = static_cast<PhosphorType>(*chosen);
  constexpr ImGuiSliderFlags bounded = ImGuiSliderFlags_AlwaysClamp;
  ImGui::SliderFloat("##intensity", &look.intensity, 0.25F, 4, "intensity %.2f",
                     bounded | ImGuiSliderFlags_Logarithmic);
  ImGui::SliderFloat("##afterglow", &look.afterglow, 0, 8, "afterglow %.2f", bounded);
  ImGui::SliderFloat("##bloom", &look.bloom, 0, 3, "bloom %.2f", bounded);
  ImGui::PopItemWidth();
  check_box(model, "Graticule", look.graticule);
}

void draw_displays(LivePanelModel& model, std::optional<int>& projector) {
  if (ImGui::Selectable("Off", !projector)) projector.reset();
  for (int display = 0; const std::string& name : display_names()) {
    if (ImGui::Selectable(name.c_str(), projector == display)) projector = display;
    record_place(model, fmt::format("Display {}", ++display));
  }
  write("The picture alone, full screen. Esc there ends it.", palette::faint);
}

void draw_key_list() {
  std::vector<Hint> hints{{"ctrl-Z, Y", "undo, redo"},
                          {"ctrl-O, S", "open, save"},
                          {"ctrl-E", "export"},
                          {"ctrl-K", "letters play notes"},
                          {"ctrl-Q", "fade out and quit"}};
  std::ranges::copy_if(all_hints, std::back_inserter(hints), [](const Hint& each) {
    return each.keys != "p" && each.keys != "?" && each.keys != "q";
  });
  hints.insert(hints.end(), tape_hints.begin(), tape_hints.end());
  const std::size_t rows = (hints.size() + 1) / 2;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = row; i < hints.size(); i += rows) {
      const float left = px(i < rows ? 10 : 260);
      if (i >= rows) ImGui::SameLine(left);
      write(hints[i].keys, palette::green);
      ImGui::SameLine(left + px(96));
      write(hints[i].effect);
    }
  }
}

void draw_rig_name(LivePanelModel& model, bool is_unsaved, float room) {
  const ProgramStatus& playing = model.playing();
  ImGui::AlignTextToFramePadding();
  const std::string place =
      playing.entries > 1 ? fmt::format("{}/{}  ", playing.entry + 1, playing.entries) : "";
  const std::string name = model.document().is_new() ? "new creature" : playing.name;
  const char* mark = model.document().is_changed() ? "unsaved" : "set unsaved";
  write(elided(place + name, room - (is_unsaved ? text_width(mark) + px(6) : 0)));
  tooltip(name);
  if (!is_unsaved) return;
  ImGui::SameLine();
  write(mark, palette::amber);
}

}  // namespace

void draw_top_bar(LivePanelModel& model, FileDialogs& files, ScreenLook& look,
                  std::optional<int>& projector) {
  ImGui::AlignTextToFramePadding();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(6));
  write("animac", palette::green);
  ImGui::SameLine(0, px(16));
  for (const auto& [name, page] : {std::pair("Perform", PanelPage::perform),
                                   {"Build", PanelPage::build},
                                   {"Set", PanelPage::set},
                                   {"Set-up", PanelPage::set_up}}) {
    if (button(
            model, name,
            {model.page == page ? palette::amber : 0, true, px(page == PanelPage::set ? 52 : 76)}))
      model.defer([&model, to = page] { model.page = to; });
    ImGui::SameLine(0, px(3));
  }
  ImGui::SameLine(0, px(22));
  if (button(model, "Open…")) files.open(model);
  ImGui::SameLine(0, px(3));
  if (button(model, "Export…")) files.exporter.open(model);
  if (model.is_building()) {
    ImGui::SameLine(0, px(3));
    if (button(model, "New", {.enabled = model.may_edit()})) {
      model.defer([&model] {
        model.document().start_new();
        model.choose(0);
      });
    }
    tooltip("Start a creature from one bone. Undo brings this one back.");
  }
  const bool edits_rig = model.is_building() || model.document().is_changed();
  const bool is_unsaved =
      model.document().is_changed() ||
      (!model.is_building() && model.session.set.playing() && model.is_set_unsaved());
  if (edits_rig || is_unsaved) {
    ImGui::SameLine(0, px(3));
    if (button(model, "Save", {is_unsaved ? palette::green : 0})) files.save(model);
  }
  if (edits_rig) {
    ImGui::SameLine(0, px(3));
    if (button(model, "Save as…")) files.save_as(model);
    tooltip("Saves this rig under another name");
  }
  const float menus_width = px(56 + 56 + 84 + 84 + 12);
  ImGui::SameLine(0, px(14));
  draw_rig_name(model, is_unsaved, ImGui::GetContentRegionAvail().x - menus_width - px(14));

  align_right(menus_width);
  menu_button(model, "Help", {.width = px(56)}, draw_key_list);
  menu_button(model, "Tube", {.width = px(56)}, [&] { draw_look(model, look); });
  menu_button(model, "Projector", {projector ? palette::green : 0, true, px(84)},
              [&] { draw_displays(model, projector); });
  const bool is_dark = model.frame().values[param_id("beam.blackout")] != 0;
  if (button(model, "Blackout", {is_dark ? palette::red : 0, true, px(84), "blackout"}))
    model.send(ControlCommand{CommandType::blackout});
}

void draw_banners(LivePanelModel& model, const ScreenBox& area) {
  const MessageQueue::Item* current_message = model.current_message();
  std::string trouble = current_message != nullptr && current_message->is_warning
                            ? current_message->text
                            : model.playing().error;
  if (const std::string outage_message = model.app.outage_message(); !outage_message.empty())
    trouble = trouble.empty() ? outage_message : outage_message + '\n' + trouble;
  const bool has_autosave = model.document().has_autosave();
  if (trouble.empty() && !has_autosave) return;
  ImGui::SetNextWindowPos(area.low + ImVec2(px(8), px(8) + time_bar_height()));
  begin_notice("notice", trouble.empty() ? Notice::question : Notice::trouble,
               {area.size().x - px(16), px(220)});
  if (!trouble.empty()) {
    write_wrapped(std::string_view(trouble).substr(0, 1000), palette::text);
    record_place(model, "Trouble");
    if (ImGui::IsItemClicked()) model.show_message({});
  }
  if (has_autosave) {
    write_wrapped("This rig has work from before that was never saved.", palette::text);
    if (button(model, "Restore it", {palette::amber})) {
      model.defer([&model] {
        model.document().restore_autosave();
        model.page = PanelPage::build;
      });
    }
    ImGui::SameLine();
    if (button(model, "Discard it")) model.document().discard_autosave();
  }
  end_notice();
}

}  // namespace animac
