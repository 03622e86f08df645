// Following a host that starts or leaps, so that every pass over a song gives the same samples.

#include "core/engine/beam_sound.hpp"
#include "core/engine/processor.hpp"
#include "core/voice/note_player.hpp"

namespace animac {

void Processor::locate(double time_s, bool ends_tails) noexcept ANIMAC_NONBLOCKING {
  if (ports_.deck != nullptr || !(time_s >= 0 && time_s <= max_time_s)) return;
  close_frame();
  leaving_ = nullptr;  // a transition is not part of the song, and so ends
  take_offer();
  leaving_ = nullptr;
  crossfader_.rest();
  instance_->animator_.locate(time_s);
  instance_->animator_.reset_motion(ends_tails);
  engine_->jump_to(time_s);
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
