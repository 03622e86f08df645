#include "ui/panel/keyframe_pane.hpp"

#include <fmt/core.h>

#include "ui/panel/widgets.hpp"

namespace animac {
namespace {

void stand_at(Board& board, double time) {
  board.send(Order{.verb = Verb::key_seek, .amount = static_cast<float>(time)});
}

std::string_view ease_at(const Keyframes& keys, double time) {
  for (const Track& track : keys.tracks()) {
    const auto key = std::ranges::find(track.keys, time, &Key::time);
    if (key == track.keys.end()) continue;
    return key->ease.kind == Ease::Kind::bezier
               ? "curve"
               : Ease::words[static_cast<std::size_t>(key->ease.kind)];
  }
  return "";
}

}  // namespace

bool Timeline::shows(Board& board) { return board.shows_keys || !board.workbench().keys().empty(); }

float Timeline::height() { return px(46); }

void Timeline::draw_tools(Board& board) {
  const bool runs = board.frame().values[param_id("keys.run")] != 0;
  if (icon_button(board, "Run keys", runs ? Icon::pause : Icon::play, {.wish = "run_keys"}))
    board.send(Order{Verb::run_keys});
  ImGui::SameLine();
  if (button(board, "Set key", {.enabled = board.may_edit(), .wish = "key"}))
    board.send(Order{Verb::key});
  hint("Keeps what your hands have moved as a key at this time, and moves on");
  ImGui::SameLine();
  const std::optional<double> time = chosen_;
  if (button(board, "Delete key", {.enabled = time && board.may_edit()}) && time)
    board.edit([&](RigText& text) { text.remove_keys(*time); });
  ImGui::SameLine();
  ImGui::SetNextItemWidth(px(110));
  const std::vector<std::string> eases(Ease::words.begin(), Ease::words.end());
  const auto picked =
      picker(board, "Ease", time ? ease_at(board.workbench().keys(), *time) : "ease", eases);
  if (picked && time) board.edit([&](RigText& text) { text.ease_keys(*time, eases[*picked]); });
}

// A key stops short of its neighbours, so that none is lost in passing.
void Timeline::drag(Board& board, double time, std::span<const double> times) {
  constexpr double grid = 0.05;
  time = std::round(std::max(time, 0.0) / grid) * grid;
  if (!holds_key_ || !chosen_) return stand_at(board, time);
  const double from = *chosen_;
  const auto own = std::ranges::find(times, from);
  if (own == times.end() || !ImGui::IsMouseDragging(0, px(3))) return;
  if ((own != times.begin() && time < own[-1] + 0.002) ||
      (own + 1 != times.end() && time > own[1] - 0.002))
    return;
  if (board.edit([&](RigText& text) { text.move_keys(from, time); })) {
    chosen_ = std::round(time * 1000) / 1000;
    stand_at(board, time);
  }
}

void Timeline::draw_ruler(Board& board) {
  const std::vector<double> times = board.workbench().key_times();
  if (chosen_ && !std::ranges::binary_search(times, *chosen_)) chosen_.reset();
  ImGui::InvisibleButton(
      "ruler", {std::max(ImGui::GetContentRegionAvail().x, px(40)), ImGui::GetFrameHeight()});
  const ScreenBox box = note_place(board, "Timeline");
  const double now = board.frame().key_time;
  const bool runs = board.frame().values[param_id("keys.run")] != 0;
  if (!ImGui::IsItemActive())
    span_ = std::ceil(std::max({3.0, times.empty() ? 0 : times.back(), runs ? 0 : now}) * 1.15);

  const float left = box.low.x + px(8);
  const float scale = (box.size().x - px(16)) / static_cast<float>(span_);
  const auto x_of = [&](double time) {
    return left + scale * static_cast<float>(std::clamp(time, 0.0, span_));
  };
  const double pointed = std::min<double>((ImGui::GetIO().MousePos.x - left) / scale, span_);
  if (ImGui::IsItemActivated()) {
    const auto nearest =
        std::ranges::min_element(times, {}, [&](double time) { return std::abs(time - pointed); });
    holds_key_ = nearest != times.end() && std::abs(*nearest - pointed) * scale < px(7);
    chosen_ = holds_key_ ? std::optional(*nearest) : std::nullopt;
    if (chosen_) stand_at(board, *chosen_);
  }
  if (ImGui::IsItemActive()) drag(board, pointed, times);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.low, box.high, IM_COL32_BLACK, px(3));
  const double tick = std::pow(10.0, std::ceil(std::log10(span_ / 20)));
  for (int i = 0; i * tick < span_; ++i) {
    list.AddLine({x_of(i * tick), box.low.y}, {x_of(i * tick), box.high.y}, ink::pane);
    write_at({x_of(i * tick) + px(8), box.low.y + px(7)}, fmt::format("{:g}", i * tick), ink::faint,
             0, small_font());
  }
  float last_x = -1;
  for (const double time : times) {
    const ImVec2 at{std::round(x_of(time)), box.middle().y};
    if (std::exchange(last_x, at.x) == at.x && time != chosen_) continue;
    const float r = px(times.size() > 200 ? 2 : 6);
    list.AddQuadFilled(at - ImVec2(r, 0), at - ImVec2(0, r), at + ImVec2(r, 0), at + ImVec2(0, r),
                       time == chosen_ ? ink::amber : ink::text);
  }
  list.AddLine({x_of(now), box.low.y}, {x_of(now), box.high.y}, ink::red, px(2));
}

void Timeline::draw(Board& board) {
  draw_tools(board);
  ImGui::SameLine();
  draw_ruler(board);
}

}  // namespace animac
