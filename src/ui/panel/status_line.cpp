#include "ui/panel/status_line.hpp"

#include <fmt/format.h>

#include <utility>

#include "ui/controls/widgets.hpp"

namespace animac {

void StatusLine::poll_disk(const LivePanelModel& model) {
  if (ImGui::GetTime() < disk_polled_s_ + 2) return;
  disk_polled_s_ = ImGui::GetTime();
  std::error_code unknown;
  const std::filesystem::path tape = model.app.plan().tape.record.value_or("take.wav");
  const std::uintmax_t bytes = space(absolute(tape, unknown).parent_path(), unknown).available;
  free_gb_ = unknown ? 0 : static_cast<double>(bytes) / 1e9;
}

void StatusLine::draw(LivePanelModel& model) {
  poll_disk(model);
  LiveHost& host = model.host();
  const PlaybackStatus status = host.playback().status();
  const OutputTarget& output_target = host.playback().output_target();
  const std::int64_t messages =
      host.midi().received() + (host.osc() != nullptr ? host.osc()->received() : 0);
  if (std::exchange(messages_, messages) != messages) last_input_s_ = ImGui::GetTime();

  ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(16)});
  const ScreenBox box = record_place(model, "Status");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  float x = box.high.x - px(4);
  const auto add = [&](const std::string& text, bool is_alarming = false, float least = 0) {
    write_at({x, box.middle().y}, text, is_alarming ? palette::red : palette::faint, 1,
             small_font());
    x -= std::max(text_width(text, small_font()), px(least)) + px(16);
  };
  add(fmt::format("disk {:.{}f} GB", free_gb_, free_gb_ < 10 ? 1 : 0), free_gb_ < 1);
  add(host.midi().names().empty() ? "no MIDI" : "MIDI", host.midi().dropped() > 0);
  list.AddCircleFilled({x + px(8), box.middle().y}, px(3.5F),
                       ImGui::GetTime() < last_input_s_ + 0.12 ? palette::green : palette::hovered);
  x -= px(12);
  add(fmt::format("dropouts {}", status.dropouts), status.dropouts > 0);
  add(fmt::format("load {:.0f}%", 100 * status.load), status.load > 0.8, 52);
  if (const Selection& selection = model.frame().selection; selection.banks > 1)
    add(fmt::format("bank {}/{}", selection.bank, selection.banks));
  add(fmt::format("{:.30}, {:g} kHz",
                  output_target.device ? output_target.device->name : "virtual scope",
                  output_target.rate_hz / 1000.0));

  const MessageQueue::Item* current_message = model.current_message();
  if (current_message == nullptr || current_message->is_warning) return;
  write_within({box.low.x + px(4), box.middle().y}, x - box.low.x,
               current_message->text.substr(0, current_message->text.find('\n')), palette::green,
               small_font());
}

}  // namespace animac
