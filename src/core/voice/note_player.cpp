#include "core/voice/note_player.hpp"

#include <utility>

namespace animac {
namespace {

constexpr double start_rounding_s = 1e-9;

// Times pass through this before anything acts on them, so that a tape loses nothing.
float as_taped_ms(double time_s) noexcept { return static_cast<float>(1000 * time_s); }

int channel_in(const Values& values) noexcept {
  return static_cast<int>(std::lround(values[param_id("voice.channel")]));
}

}  // namespace

void NotePlayer::change_file(const MidiSequence* file, std::size_t next_message) noexcept {
  if (std::exchange(file_, file) != nullptr) keyboard_.let_go(0);
  next_message_ = next_message;
}

void NotePlayer::catch_up(double file_time_s) noexcept {
  file_time_s_ = file_time_s;
  for (; file_ != nullptr && next_message_ < file_->messages.size(); ++next_message_) {
    const auto& [time_s, message] = file_->messages[next_message_];
    if (time_s > file_time_s + start_rounding_s) return;
    keyboard_.receive(message);
  }
}

void NotePlayer::add_to(Values& values) noexcept {
  const bool takes_notes = values[param_id("voice.notes")] != 0;
  if (takes_notes) keyboard_.listen_to(channel_in(values));
  if (keyboard_.take_sound_off() && takes_notes) values[param_id("voice.choke")] = 1;
  float& wheel = values[param_id("voice.wheel")];
  if (takes_notes) wheel = std::clamp(wheel + keyboard_.wheel(), -1.0F, 1.0F);
}

void NotePlayer::start_frame(const Values& values, const NoteSlots& slots, SlotSet open,
                             const NoteEcho::Settings& echo, double length_s) noexcept {
  mode_ = as_choice<NoteMode>(values[param_id("voice.notes")]);
  channel_ = channel_in(values);
  length_s_ = length_s;
  // Some pads never send a note off, and must not sound when the voice comes on.
  if (mode_ == NoteMode::off) keyboard_.forget_all();
  if (mode_ == NoteMode::off || values[param_id("voice.choke")] != 0) echo_.clear();
  const bool was_on =
      std::exchange(is_on_, mode_ != NoteMode::off || values[param_id("voice.pitch")] > 0);
  if (!is_on_) {
    if (was_on) silence();
    return;
  }
  slots_ = mode_ == NoteMode::off ? NoteSlots{} : slots;
  writer_.start_frame(slots_, open);
  reader_.start_frame(slots_);
  echo_.start_frame(echo, values[param_id("voice.sustain")]);
  voices_.start_frame(values, length_s);
  update(0);
}

void NotePlayer::update(double time_s) noexcept {
  if (mode_ == NoteMode::off) keyboard_.forget_all();
  keyboard_.listen_to(channel_);
  writer_.update(keyboard_, mode_ == NoteMode::mono, as_taped_ms(time_s), slots_);
}

double NotePlayer::next_message_s() const noexcept {
  if (file_ == nullptr || next_message_ == file_->messages.size()) return HUGE_VAL;
  const double time_s = file_->messages[next_message_].time_s - file_time_s_;
  return time_s < length_s_ - 2 * start_rounding_s ? as_taped_ms(time_s) / 1000.0 : HUGE_VAL;
}

void NotePlayer::play_next_message() noexcept {
  const auto& [time_s, message] = file_->messages[next_message_++];
  keyboard_.receive(message);
  update(time_s - file_time_s_);
}

double NotePlayer::next_event_s() const noexcept {
  const std::optional<NoteEvent> event = reader_.next(slots_);
  const double repeat_s = echo_.next_s();
  return std::min(event ? event->time_ms / 1000.0 : HUGE_VAL,
                  repeat_s < length_s_ ? repeat_s : HUGE_VAL);
}

void NotePlayer::apply_next_event() noexcept {
  const std::optional<NoteEvent> event = reader_.next(slots_);
  const double repeat_s = echo_.next_s();
  if (repeat_s < length_s_ && (!event || repeat_s < event->time_ms / 1000.0))
    return voices_.apply(echo_.take());
  if (!event) return;
  reader_.take(*event);
  echo_.hear(*event);
  voices_.apply(*event);
}

void NotePlayer::end_frame() noexcept {
  while (next_message_s() < HUGE_VAL) play_next_message();
  while (next_event_s() < HUGE_VAL) apply_next_event();
  echo_.end_frame(length_s_);
  voices_.end_frame();
}

void NotePlayer::silence() noexcept {
  writer_ = {};
  reader_ = {};
  voices_ = {};
  echo_.clear();
}

}  // namespace animac
