// Following a host that starts or leaps, so that every pass over a song gives the same samples.

#include "core/engine/beam_sound.hpp"
#include "core/engine/processor.hpp"
#include "core/voice/note_player.hpp"

namespace animac {

bool Processor::can_jump_to(double time_s) const noexcept {
  return ports_.deck == nullptr && time_s >= 0 && time_s <= max_time_s;
}

void Processor::jump_to(double time_s) noexcept {
  close_frame();
  take_offer();
  instance_->animator_.locate(time_s);
  engine_->jump_to(time_s);
}

// Hosts round their time, so only a difference of two samples or more is a jump. It may be only a
// change of speed, so all that has a memory goes on.
void Processor::follow(const HostTransport& host) noexcept {
  if (samples_left() == 0) take_offer();
  const double time_s = host.playing ? host.time_s.value_or(-1) : -1;
  if (can_jump_to(time_s) && std::abs(time_s - time_at(now())) * engine_->clock_hz() >= 2)
    jump_to(time_s);
  instance_->animator_.follow(host, time_at(now()));
  if (leaving_ != nullptr) leaving_->animator_.follow(host, time_at(now()));
}

// A transition is not part of the song, so one that is under way ends, and one that waits is a cut.
void Processor::locate(double time_s, bool ends_tails) noexcept ANIMAC_NONBLOCKING {
  if (!can_jump_to(time_s)) return;
  leaving_ = nullptr;
  jump_to(time_s);
  leaving_ = nullptr;
  crossfader_.rest();
  instance_->animator_.reset_motion(ends_tails);
  engine_->mark_leap(*instance_, ends_tails);
  if (ends_tails) instance_->animator_.notes().silence();
}

void Animator::reset_motion(bool with_tails) noexcept ANIMAC_NONBLOCKING {
  origin_s_ = 0;
  motion_stack_.reset_playheads();
  oscillators_.reset();
  if (!with_tails) return;
  echo_history_.clear();
  followers_.reset();
  if (ports_.sound != nullptr)
    ports_.sound->consume_until(frame_.start_s, [](const AudioBlock&) {});
}

void Engine::mark_leap(ProgramInstance& instance, bool restarts_notes) noexcept {
  bool has_notes = false;
  for (std::size_t voice = 0; is_voiced_ && voice < max_voices; ++voice)
    has_notes |= !instance.animator_.notes().voices().is_idle(voice);
  if (has_notes && !restarts_notes) return;
  if (beam_sound_ && (has_notes || !is_voiced_)) beam_sound_->start_silent_frame();
  is_voiced_ = false;
  output_.mark_break();
}

}  // namespace animac
