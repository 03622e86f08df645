#include "ui/panel/set_strip.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/clock_text.hpp"
#include "core/base/maths.hpp"
#include "ui/panel/form_widgets.hpp"

namespace animac {
namespace {

using Playing = ProgramStatus;

std::optional<std::size_t> next_piece(const Playing& playing) {
  const std::size_t next = playing.cued.value_or(playing.entry + 1);
  return next < playing.names.size() ? std::optional(next) : std::nullopt;
}

void go_to_piece(LivePanelModel& model, std::size_t piece) {
  model.send(ControlCommand{CommandType::rig, static_cast<int>(piece) + 1});
}

// The playing piece fills up as it arrives, and a line under it shows how much of it has gone.
void draw_piece_button(LivePanelModel& model, std::size_t piece, float width) {
  const Playing& playing = model.playing();
  const PieceStatus& now = model.frame().piece;
  const bool is_playing = piece == playing.entry;
  const bool is_next = piece == next_piece(playing);
  if (button(model, fmt::format("##Go to piece {}", piece + 1),
             {0, true, width, fmt::format("rig {}", piece + 1)}))
    go_to_piece(model, piece);
  tooltip(playing.names[piece]);
  const ScreenBox box = item_box();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto fill = [&](float share, float top, unsigned alpha) {
    list.AddRectFilled({box.low.x, top}, {box.low.x + saturate(share) * width, box.high.y},
                       palette::with_alpha(palette::green, alpha), px(4));
  };
  if (is_playing) fill(now.is_arriving ? now.progress : 1, box.low.y, now.is_arriving ? 110 : 48);
  if (is_playing && playing.length_s)
    fill(static_cast<float>(now.time_s / *playing.length_s), box.high.y - px(2), 255);
  if (is_next)
    list.AddRect(box.low, box.high, palette::with_alpha(palette::amber, 170), px(4), 0, px(1));
  const std::string label = fmt::format("{}  {}", piece + 1, playing.names[piece]);
  write_within({box.low.x + px(8), box.middle().y}, width - px(14), label,
               is_playing && !now.is_arriving ? palette::green
               : is_next                      ? palette::amber
                                              : palette::text);
}

// As many as fit, from the one before the piece that plays. A list has them all.
void draw_piece_buttons(LivePanelModel& model, float room) {
  const Playing& playing = model.playing();
  const std::size_t count = playing.names.size();
  const auto fitting = static_cast<std::size_t>(std::max((room - px(30)) / px(96), 1.0F));
  const std::size_t shown = std::min(count, fitting);
  if (shown < count) room -= px(30);
  const float width = std::min(std::floor(room / static_cast<float>(shown)) - px(3), px(170));
  const std::size_t before = std::min<std::size_t>(playing.entry, shown > 2 ? 1 : 0);
  const std::size_t first = std::min(playing.entry - before, count - shown);
  for (std::size_t piece = first; piece < first + shown; ++piece) {
    draw_piece_button(model, piece, width);
    ImGui::SameLine(0, px(3));
  }
  if (shown == count) return;
  if (icon_button(model, "All pieces", Icon::up, {.width = px(27)})) ImGui::OpenPopup("pieces");
  ImGui::SetNextWindowPos(ImGui::GetItemRectMin() - ImVec2(0, px(12)), ImGuiCond_Always, {0.5F, 1});
  ImGui::SetNextWindowSizeConstraints({px(260), 0}, {px(260), px(440)});
  if (!ImGui::BeginPopup("pieces")) return;
  for (std::size_t piece = 0; piece < count; ++piece) {
    const bool is_playing = piece == playing.entry;
    if (!list_row(model, fmt::format("All pieces={}", piece + 1),
                  fmt::format("{}  {}", piece + 1, playing.names[piece]), is_playing,
                  is_playing ? palette::green : palette::text))
      continue;
    go_to_piece(model, piece);
    ImGui::CloseCurrentPopup();
  }
  close_on_escape();
  ImGui::EndPopup();
}

std::string next_text(const Playing& playing, const PieceStatus& now) {
  if (now.is_arriving) return fmt::format("arriving, {:.0f}%", 100 * now.progress);
  if (!next_piece(playing)) return "the last piece";
  if (playing.cued && playing.cue_wait == ShowPlayer::Wait::fader) return "next by fader";
  if (playing.cued && playing.cue_wait == ShowPlayer::Wait::bar) return "next on the bar";
  if (!playing.cued || !playing.length_s) return "";
  return "next in " + minutes_text(std::ceil(*playing.length_s - now.time_s));
}

void draw_piece_time(LivePanelModel& model, float width) {
  const Playing& playing = model.playing();
  const PieceStatus& now = model.frame().piece;
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  const ScreenBox box = record_place(model, "Piece time");
  const std::string time =
      minutes_text(std::min(now.time_s, playing.length_s.value_or(now.time_s))) +
      (playing.length_s ? " / " + minutes_text(*playing.length_s) : "");
  const ImU32 colour = now.is_arriving       ? palette::green
                       : next_piece(playing) ? palette::amber
                                             : palette::faint;
  write_at({box.high.x, box.middle().y}, time, palette::text, 1, small_font());
  write_at({box.high.x - px(playing.length_s ? 84 : 44), box.middle().y}, next_text(playing, now),
           colour, 1, small_font());
}

// Whether moving it would change the picture.
bool is_fader_live(const LivePanelModel& model) {
  const LiveSet& set = model.session.set;
  if (!model.frame().piece.is_arriving)
    return model.playing().cued && model.playing().cue_wait == ShowPlayer::Wait::fader;
  const std::optional<std::size_t> piece = set.playing();
  return piece && set.document().pieces()[*piece].start == PieceStart::fader;
}

// It is dragged from where it stands, so that a stray click cannot make the picture jump.
void draw_fader(LivePanelModel& model, float width) {
  static float held_at = 0;
  const PieceStatus& now = model.frame().piece;
  const float cap = px(16);
  ImGui::InvisibleButton("fader", {width, ImGui::GetFrameHeight()});
  const ScreenBox box = record_place(model, "Fader");
  offer_learning(model, "fader");
  tooltip(
      "Brings in a piece whose start is By fader: one on the way across,\nand the next on the way "
      "back. Right-click to learn.");
  if (ImGui::IsItemActivated()) {
    held_at = now.fader;
  } else if (const float moved = ImGui::GetIO().MouseDelta.x; ImGui::IsItemActive() && moved != 0) {
    held_at += moved / (width - cap);
    model.send(ControlCommand::fader(saturate(held_at)));
  }
  const float position = ImGui::IsItemActive() ? saturate(held_at) : now.fader;
  const bool is_live = is_fader_live(model);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({box.low.x, box.middle().y - px(3)}, {box.high.x, box.middle().y + px(3)},
                     palette::raised, px(3));
  const float left = box.low.x + position * (width - cap);
  list.AddRectFilled({left, box.low.y}, {left + cap, box.high.y},
                     is_live                  ? palette::amber
                     : ImGui::IsItemHovered() ? palette::faint
                                              : palette::hovered,
                     px(3));
  list.AddLine({left + cap / 2, box.low.y + px(4)}, {left + cap / 2, box.high.y - px(4)},
               palette::ground, px(1.5F));
}

}  // namespace

bool shows_set_strip(const LivePanelModel& model) {
  return model.playing().names.size() > 1 &&
         (model.page == PanelPage::perform || model.page == PanelPage::set);
}

float set_strip_height() { return ImGui::GetFrameHeight() + px(16); }

void draw_set_strip(LivePanelModel& model) {
  const float time_width = px(184);
  const float fader_width = px(170);
  const float right_width = time_width + fader_width + px(64);
  if (icon_button(model, "Previous rig", Icon::previous, {.learn_target = "previous_rig"}))
    model.send(ControlCommand{CommandType::previous_rig});
  ImGui::SameLine(0, px(3));
  if (icon_button(model, "Next rig", Icon::next, {.learn_target = "next_rig"}))
    model.send(ControlCommand{CommandType::next_rig});
  ImGui::SameLine(0, px(10));
  draw_piece_buttons(model, ImGui::GetContentRegionAvail().x - right_width - px(12));
  align_right(right_width);
  draw_piece_time(model, time_width);
  ImGui::SameLine(0, px(20));
  ImGui::AlignTextToFramePadding();
  write("Fader", palette::faint);
  align_right(fader_width);
  draw_fader(model, fader_width);
}

}  // namespace animac
