// The animator as one piece of a show: the files that it plays, and its part in a transition.

#include "core/engine/animator.hpp"
#include "core/engine/piece.hpp"
#include "core/voice/note_player.hpp"

namespace animac {

bool Animator::has_own_song() const noexcept { return piece_ != nullptr && piece_->has_song(); }

bool Animator::has_own_tape() const noexcept {
  return tape_ && piece_ != nullptr && piece_->files().deck == ports_.deck;
}

AudioFeed* Animator::own_sound() const noexcept {
  return piece_ != nullptr ? piece_->files().sound : nullptr;
}

// When the MIDI file's time was 0.
double Animator::file_origin_s() const noexcept {
  return piece_ != nullptr && piece_->files().sequence != nullptr ? origin_s_ : 0;
}

// A MIDI file's times do not include the count-in or the latency.
double Animator::file_delay_s() const noexcept {
  return file_origin_s() + (ports_.deck != nullptr ? to_seconds(ports_.deck->delay()) : 0);
}

// It needs no pickup.
void Animator::play_sequence() noexcept {
  if (ports_.sequence == nullptr) return;
  const double late_s = file_delay_s();
  notes_->catch_up(frame_.start_s - late_s);
  const std::vector<TimedMidiMessage>& messages = ports_.sequence->messages;
  control_engine_.overrides().force_pickup = false;
  control_engine_.overrides().from_file = true;
  for (; next_message_ < messages.size() &&
         messages[next_message_].time_s + late_s <= frame_.start_s + frame_rounding_s;
       ++next_message_) {
    control_engine_.receive(messages[next_message_].message,
                            messages[next_message_].time_s + late_s);
    handle_transport();
  }
}

void Animator::skip_files() {
  if (ports_.sequence != nullptr && frame_.number >= 0) {
    const std::vector<TimedMidiMessage>& messages = ports_.sequence->messages;
    const double time_s = frame_.start_s - file_origin_s();
    next_message_ = std::ranges::upper_bound(messages, time_s + frame_rounding_s, {},
                                             &TimedMidiMessage::time_s) -
                    messages.begin();
    notes_->catch_up(time_s);
  }
  if (ports_.sound != nullptr) ports_.sound->skip_to(frame_.start_s);
  if (own_sound() != nullptr) own_sound()->skip_to(frame_.start_s - origin_s_);
}

// A piece with music of its own starts on its first beat, unless a clock from outside keeps the
// bar. The show's MIDI file is joined wherever it has got to.
void Animator::start_piece(const Animator& old) noexcept {
  constexpr double longest_tick_s = 2;
  origin_s_ = frame_.end_s;
  if (piece_ != nullptr && !has_show_tape() && origin_s_ - last_clock_s_ > longest_tick_s)
    tempo_.locate(origin_s_, 0);
  if (ports_.sequence == old.ports_.sequence) return;
  next_message_ = 0;
  if (ports_.sequence != nullptr) {
    const std::vector<TimedMidiMessage>& messages = ports_.sequence->messages;
    next_message_ =
        std::ranges::lower_bound(messages, origin_s_ - file_delay_s() - frame_rounding_s, {},
                                 &TimedMidiMessage::time_s) -
        messages.begin();
  }
  notes_->change_file(ports_.sequence, next_message_);
}

void Animator::hear(const AudioBlock& block) noexcept {
  followers_.process_audio(block);
  control_engine_.process_audio(block);
  handle_transport();
}

void Animator::read_audio(double step_s, Animator* leaving) noexcept {
  const auto process_audio = [&](const AudioBlock& block) {
    if (!has_own_song()) hear(block);
    if (leaving != nullptr && !leaving->has_own_song()) leaving->hear(block);
    if (ports_.sidechain != nullptr && ports_.sidechain->process_audio(block)) return;
    if (ports_.record != nullptr) ports_.record->process_audio(block);
  };
  if (ports_.sound != nullptr) {
    ports_.sound->consume_until(frame_.start_s, process_audio);
  } else if (tape_ && !has_own_tape()) {
    read_tape_audio(*ports_.deck, tape_->heard(), frame_.start_s - step_s, process_audio);
  }
  read_own_audio(step_s);
}

void Animator::read_own_audio(double step_s) noexcept {
  if (AudioFeed* song = own_sound()) {
    song->consume_until(frame_.start_s - origin_s_, [this](AudioBlock block) {
      block.start_s += origin_s_;
      hear(block);
    });
  } else if (tape_ && has_own_tape()) {
    read_tape_audio(*ports_.deck, tape_->heard(), frame_.start_s - step_s,
                    [this](const AudioBlock& block) { hear(block); });
  }
}

// These belong to the mixed picture, and would otherwise step as the transition began.
void Animator::glide_from(const Animator& leaving, float progress) noexcept {
  const auto glide = [&](ParamId id, float from) {
    frame_.values[id] = between(rig_.params().spec(id), from, frame_.values[id], progress);
  };
  if (leaving.own_refresh_hz_ == 0) return;  // it has yet to play
  glide(param_id("clock.refresh"), static_cast<float>(leaving.own_refresh_hz_));
  for (const ParamId id :
       {param_id("voice.level"), param_id("depth.eyes"), param_id("depth.distance"),
        param_id("depth.rate"), param_id("depth.phase"), param_id("depth.swing"),
        param_id("depth.gap"), param_id("depth.layers")})
    glide(id, leaving.frame_.values[id]);
}

void Animator::set_leaving(bool is_leaving) noexcept {
  is_leaving_ = is_leaving;
  control_engine_.set_leaving(is_leaving);
  if (tape_ && !has_own_tape()) tape_->mixer().set_leaving(is_leaving);
}

void Animator::advance_behind(const Animator& arriving, Yield yield) noexcept ANIMAC_NONBLOCKING {
  constexpr ParamId refresh = param_id("clock.refresh");
  close_frame();
  const double step_s = frame_.end_s - frame_.start_s;
  frame_.number = arriving.frame_.number;
  frame_.start_s = arriving.frame_.start_s;
  frame_.end_s = arriving.frame_.end_s;
  refresh_clock_ = arriving.refresh_clock_;

  play_sequence();
  if (tape_ && has_own_tape()) {
    tape_->begin_frame(frame_.start_s, false);
  } else if (tape_) {
    tape_->follow_deck();
  }
  read_own_audio(step_s);
  latch(step_s, yield);
  own_refresh_hz_ = std::exchange(frame_.values[refresh], arriving.frame_.values[refresh]);
  finish_frame();
}

bool Animator::next_frame_starts_bar() const noexcept {
  constexpr double beats_per_bar = 4;
  constexpr double rounding_beats = 1e-6;
  const auto bar_of = [](const BeatPosition& position) {
    return std::floor((position.beats + rounding_beats) / beats_per_bar);
  };
  const BeatPosition next = tempo_.beat_position_at(frame_.end_s);
  return !next.running || bar_of(next) != bar_of(frame_.beat_position);
}

}  // namespace animac
