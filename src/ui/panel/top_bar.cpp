#include "ui/panel/top_bar.hpp"

#include <fmt/core.h>

#include "ui/panel/widgets.hpp"
#include "ui/panel/window.hpp"
#include "app/live/input/key_bindings.hpp"

namespace animac {
namespace {

void menu(Board& board, const char* name, const ButtonStyle& style,
          const std::function<void()>& draw) {
  if (button(board, name, style)) ImGui::OpenPopup(name);
  ImGui::SetNextWindowPos(ImGui::GetItemRectMax() + ImVec2(0, px(4)), ImGuiCond_Always, {1, 0});
  if (ImGui::BeginPopup(name)) {
    draw();
    close_on_escape();
    ImGui::EndPopup();
  }
  ImGui::SameLine(0, px(4));
}

void draw_look(Board& board, Look& look) {
  const std::vector<std::string> names(coating_names.begin(), coating_names.end());
  ImGui::PushItemWidth(px(230));
  if (const auto chosen =
          picker(board, "Phosphor", names[static_cast<std::size_t>(look.coating)], names))
    look.coating = static_cast<Coating>(*chosen);
  constexpr ImGuiSliderFlags bounded = ImGuiSliderFlags_AlwaysClamp;
  ImGui::SliderFloat("##intensity", &look.intensity, 0.25F, 4, "intensity %.2f",
                     bounded | ImGuiSliderFlags_Logarithmic);
  ImGui::SliderFloat("##afterglow", &look.afterglow, 0, 8, "afterglow %.2f", bounded);
  ImGui::SliderFloat("##bloom", &look.bloom, 0, 3, "bloom %.2f", bounded);
  ImGui::PopItemWidth();
  check_box(board, "Graticule", look.graticule);
}

void draw_displays(Board& board, std::optional<int>& projector) {
  if (ImGui::Selectable("Off", !projector)) projector.reset();
  for (int display = 0; const std::string& name : display_names()) {
    if (ImGui::Selectable(name.c_str(), projector == display)) projector = display;
    note_place(board, fmt::format("Display {}", ++display));
  }
  write("The picture alone, full screen. Esc there ends it.", ink::faint);
}

void draw_key_list() {
  std::vector<Hint> hints{
      {"ctrl-Z, Y", "undo, redo"}, {"ctrl-O, S", "open, save"}, {"ctrl-Q", "fade out and quit"}};
  std::ranges::copy_if(all_hints, std::back_inserter(hints), [](const Hint& each) {
    return each.keys != "p" && each.keys != "?" && each.keys != "q";
  });
  hints.insert(hints.end(), tape_hints.begin(), tape_hints.end());
  const std::size_t rows = (hints.size() + 1) / 2;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = row; i < hints.size(); i += rows) {
      const float left = px(i < rows ? 10 : 260);
      if (i >= rows) ImGui::SameLine(left);
      write(hints[i].keys, ink::green);
      ImGui::SameLine(left + px(96));
      write(hints[i].effect);
    }
  }
}

void draw_rig_name(Board& board) {
  const Repertoire::Status& playing = board.playing();
  if (playing.entries > 1) {
    if (icon_button(board, "Previous rig", Icon::previous, {.wish = "previous_rig"}))
      board.send(Order{Verb::previous_rig});
    ImGui::SameLine(0, px(3));
    if (icon_button(board, "Next rig", Icon::next, {.wish = "next_rig"}))
      board.send(Order{Verb::next_rig});
    ImGui::SameLine();
  }
  ImGui::AlignTextToFramePadding();
  const std::string place =
      playing.entries > 1 ? fmt::format("{}/{}  ", playing.entry + 1, playing.entries) : "";
  write(fmt::format("{}{:.24}", place, board.workbench().is_new() ? "new creature" : playing.name));
  if (!board.workbench().is_changed()) return;
  ImGui::SameLine();
  write("unsaved", ink::amber);
}

}  // namespace

void draw_top_bar(Board& board, FileDialogs& files, Look& look, std::optional<int>& projector) {
  ImGui::AlignTextToFramePadding();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(6));
  write("animac", ink::green);
  ImGui::SameLine(0, px(16));
  for (const auto& [name, page] : {std::pair("Perform", PanelPage::perform),
                                   {"Build", PanelPage::build},
                                   {"Set-up", PanelPage::set_up}}) {
    if (button(board, name, {board.page == page ? ink::amber : 0, true, px(76)}))
      board.later([&board, to = page] { board.page = to; });
    ImGui::SameLine(0, px(3));
  }
  ImGui::SameLine(0, px(22));
  if (button(board, "Open…")) files.open();
  if (!board.is_building()) {
    ImGui::SameLine();
    if (button(board, "Keys", {board.shows_keys ? ink::amber : 0}))
      board.shows_keys = !board.shows_keys;
    hint("Shows the timeline, even with no keys on it");
    if (board.workbench().is_changed()) {
      ImGui::SameLine();
      if (button(board, "Save", {ink::green})) files.save(board);
    }
  }
  if (board.is_building() || board.workbench().is_changed()) {
    ImGui::SameLine(0, px(3));
    if (button(board, "New", {.enabled = board.may_edit()})) {
      board.later([&board] {
        board.workbench().start_afresh();
        board.page = PanelPage::build;
        board.choose(0);
      });
    }
    hint("Start a creature from one bone. Undo brings this one back.");
    ImGui::SameLine(0, px(3));
    if (button(board, "Save", {board.workbench().is_changed() ? ink::green : 0})) files.save(board);
    ImGui::SameLine(0, px(3));
    if (button(board, "Save as…")) files.save_as(board);
  }
  ImGui::SameLine(0, px(14));
  draw_rig_name(board);

  align_right(px(56 + 56 + 84 + 84 + 12));
  menu(board, "Help", {.width = px(56)}, draw_key_list);
  menu(board, "Tube", {.width = px(56)}, [&] { draw_look(board, look); });
  menu(board, "Projector", {projector ? ink::green : 0, true, px(84)},
       [&] { draw_displays(board, projector); });
  const bool is_dark = board.frame().values[param_id("beam.blackout")] != 0;
  if (button(board, "Blackout", {is_dark ? ink::red : 0, true, px(84), "blackout"}))
    board.send(Order{Verb::blackout});
}

void draw_notices(Board& board, const ScreenBox& area) {
  const Bulletin::Item* news = board.news();
  std::string trouble = news != nullptr && news->is_trouble ? news->text : board.playing().fault;
  if (const std::string absence = board.evening.absence(); !absence.empty())
    trouble = trouble.empty() ? absence : absence + '\n' + trouble;
  const bool has_leftover = board.workbench().has_leftover();
  if (trouble.empty() && !has_leftover) return;
  ImGui::SetNextWindowPos(area.low + ImVec2(px(8), px(8)));
  ImGui::SetNextWindowSizeConstraints({area.size().x - px(16), 0},
                                      {area.size().x - px(16), px(220)});
  ImGui::PushStyleColor(ImGuiCol_WindowBg,
                        trouble.empty() ? IM_COL32(48, 39, 20, 240) : IM_COL32(54, 22, 22, 240));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
  ImGui::Begin("notice", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  if (!trouble.empty()) {
    write_wrapped(std::string_view(trouble).substr(0, 1000), ink::text);
    note_place(board, "Trouble");
    if (ImGui::IsItemClicked()) board.tell({});
  }
  if (has_leftover) {
    write_wrapped("This rig has work from before that was never saved.", ink::text);
    if (button(board, "Restore it", {ink::amber})) {
      board.later([&board] {
        board.workbench().restore_leftover();
        board.page = PanelPage::build;
      });
    }
    ImGui::SameLine();
    if (button(board, "Discard it")) board.workbench().discard_leftover();
  }
  ImGui::End();
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

}  // namespace animac
