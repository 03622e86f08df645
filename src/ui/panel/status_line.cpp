#include "ui/panel/status_line.hpp"

#include <fmt/core.h>

#include <utility>

#include "ui/panel/widgets.hpp"

namespace animac {

void StatusLine::look_at_disk(const Board& board) {
  if (ImGui::GetTime() < disk_seen_s_ + 2) return;
  disk_seen_s_ = ImGui::GetTime();
  std::error_code unknown;
  const std::filesystem::path tape = board.evening.plan().tape.record.value_or("take.wav");
  const std::uintmax_t bytes = space(absolute(tape, unknown).parent_path(), unknown).available;
  free_gb_ = unknown ? 0 : static_cast<double>(bytes) / 1e9;
}

void StatusLine::draw(Board& board) {
  look_at_disk(board);
  Performance& performance = board.performance();
  const PlaybackStatus status = performance.playback().status();
  const Outlet& outlet = performance.playback().outlet();
  const std::int64_t messages = performance.midi().received() +
                                (performance.osc() != nullptr ? performance.osc()->received() : 0);
  if (std::exchange(messages_, messages) != messages) heard_s_ = ImGui::GetTime();

  ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(16)});
  const ScreenBox box = note_place(board, "Status");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  float x = box.high.x - px(4);
  const auto add = [&](const std::string& text, bool is_alarming = false, float least = 0) {
    write_at({x, box.middle().y}, text, is_alarming ? ink::red : ink::faint, 1, small_font());
    x -= std::max(small_font()->CalcTextSizeA(small_font()->FontSize, FLT_MAX, 0, text.c_str()).x,
                  px(least)) +
         px(16);
  };
  add(fmt::format("disk {:.{}f} GB", free_gb_, free_gb_ < 10 ? 1 : 0), free_gb_ < 1);
  add(performance.midi().names().empty() ? "no MIDI" : "MIDI", performance.midi().dropped() > 0);
  list.AddCircleFilled({x + px(8), box.middle().y}, px(3.5F),
                       ImGui::GetTime() < heard_s_ + 0.12 ? ink::green : ink::hovered);
  x -= px(12);
  add(fmt::format("dropouts {}", status.dropouts), status.dropouts > 0);
  add(fmt::format("load {:.0f}%", 100 * status.load), status.load > 0.8, 52);
  if (const Cursor& cursor = board.frame().cursor; cursor.banks > 1)
    add(fmt::format("bank {}/{}", cursor.bank, cursor.banks));
  add(fmt::format("{:.30}, {:g} kHz", outlet.card ? outlet.card->name : "virtual scope",
                  outlet.rate_hz / 1000.0));

  const Bulletin::Item* news = board.news();
  if (news == nullptr || news->is_trouble) return;
  list.PushClipRect(box.low, {x, box.high.y}, true);
  write_at({box.low.x + px(4), box.middle().y}, news->text.substr(0, news->text.find('\n')),
           ink::green, 0, small_font());
  list.PopClipRect();
}

}  // namespace animac
