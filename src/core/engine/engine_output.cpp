// How the engine hands out a frame that it has drawn: its notes, its samples and its record.

#include <utility>

#include "core/base/maths.hpp"
#include "core/engine/beam_sound.hpp"
#include "core/engine/engine.hpp"
#include "core/engine/frame_sharer.hpp"
#include "core/engine/voice_output.hpp"
#include "core/voice/note_player.hpp"

namespace animac {

// From the next sample to the first at or after a time in the frame. That time was rounded to a
// float, which the tolerance covers.
std::int64_t Engine::samples_until(double offset_s) const noexcept {
  constexpr double tolerance = 0.01;
  const double sample = std::ceil(offset_s * clock_hz_ - frame_lead_ - tolerance);
  return frame_first_ - now_ +
         static_cast<std::int64_t>(
             std::min(sample, static_cast<double>(frame_end_ - frame_first_ + 1)));
}

void Engine::play_file(NotePlayer& notes) const noexcept {
  while (samples_until(notes.next_message_s()) <= 0) notes.play_next_message();
}

void Engine::play_note(ProgramInstance& instance, const Action& action) noexcept {
  const double offset_s = (frame_lead_ + static_cast<double>(now_ - frame_first_)) / clock_hz_;
  for (ProgramInstance* each : {&instance, leaving_}) {
    if (each == nullptr) continue;
    if (each->animator_.frame().has_voice) play_file(each->animator_.notes());
    each->animator_.play_note(action, offset_s);
  }
}

// Plays those that are due, and returns how many samples may pass before the next.
std::size_t Engine::play_notes(NotePlayer& notes) noexcept {
  play_file(notes);
  while (samples_until(notes.next_event_s()) <= 0) {
    notes.apply_next_event();
    if (is_voiced_) voice_->mark_event();
  }
  return static_cast<std::size_t>(
      samples_until(std::min(notes.next_message_s(), notes.next_event_s())));
}

std::size_t Engine::output(ProgramInstance& instance, std::span<float> out) noexcept {
  static_assert(VoiceOutput::max_samples <= BeamSound::max_samples);
  const auto width = static_cast<std::size_t>(setup_.routing.channels());
  const auto first = static_cast<std::size_t>(now_ - frame_first_);
  auto size = std::min(out.size() / width, static_cast<std::size_t>(samples_left()));
  NotePlayer& notes = front_->animator_.notes();
  if (notes.is_on()) size = std::min(size, play_notes(notes));
  NotePlayer* const other = has_two_voices_ ? &leaving_->animator_.notes() : nullptr;
  if (other != nullptr) size = std::min(size, play_notes(*other));
  if (is_voiced_ || beam_sound_) size = std::min(size, VoiceOutput::max_samples);

  Samples& samples = is_shared_   ? sharer_->samples()
                     : is_voiced_ ? voice_->samples()
                                  : front_->spot_killer_.beam().samples();
  std::span<const StereoSample> sound;
  if (is_voiced_)
    sound =
        voice_->process(notes.voices(), other != nullptr ? &other->voices() : nullptr, first, size);
  if (is_voiced_) yield_();
  if (is_shared_) sharer_->process(first, size);
  if (beam_sound_)
    sound = is_voiced_ && !is_shared_ ? beam_sound_->of_voice(sound)
                                      : beam_sound_->of_frame(first, size, sound);
  fade(std::span(samples.z).subspan(first, size));
  output_.process(samples.block(first, size), out.first(size * width));
  write_side_channels(first, out.first(size * width), sound);
  now_ += static_cast<std::int64_t>(size);
  if (now_ == frame_end_) close_frame(instance);
  return size;
}

void Engine::close_frame(ProgramInstance& instance) noexcept {
  instance.animator_.close_frame();
  if (leaving_ != nullptr) leaving_->animator_.close_frame();
  if (std::exchange(record_waits_, false)) record(instance);
}

void Engine::write_side_channels(std::size_t first, std::span<float> out,
                                 std::span<const StereoSample> beam) noexcept {
  voltages_.write(first, out);
  sound_.write(frame_lead_ + static_cast<double>(first), out, beam, is_voiced_);
}

// An overdub uses the tape's time instead, so the tape player records it.
void Engine::record(const ProgramInstance& instance) noexcept {
  const Frame& frame = instance.animator_.frame();
  RecordFeed* feed = ports_.record;
  if (feed == nullptr || feed->setup().overdubs) return;
  feed->set_pass(frame.recording ? std::optional(feed->starts()) : std::nullopt);
  if (!frame.recording) return;
  sidechain_.send_to_recorder(*feed);
  const FrameSpan frame_span{to_flicks(frame.start_s), to_flicks(frame.end_s), frame.number};
  RecordedFrame recorded{frame_span, feed->starts(), instance.generation()};
  if (ports_.deck != nullptr && !ports_.deck->setup().from_input) {
    recorded.played_time = ports_.deck->current().time;
    recorded.played_speed = ports_.deck->current().speed;
  }
  const auto lanes_of = [](const ProgramInstance& each) {
    return std::span(each.animator_.frame().values).first(lane_count(each.program().rig.params()));
  };
  const std::span<const float> leaving =
      is_mixing() ? lanes_of(*leaving_) : std::span<const float>();
  recorded.leaving_lanes = leaving.size();
  recorded.leaving_generation = is_mixing() ? leaving_->generation() : 0;
  recorded.transition = transition_;
  recorded.gain_from = sound_.songs().show_gain().from;
  recorded.gain_to = sound_.songs().show_gain().to;
  feed->send(recorded, lanes_of(instance), leaving, sound_.songs().frame_songs());
}

// Only Z fades. Shrinking X and Y too would concentrate the light into a spot.
void Engine::fade(std::span<float> z) noexcept {
  const std::int64_t step = fading_ ? -1 : 1;
  for (float& sample : z) {
    if (step > 0 && fade_position_ == fade_samples_) return;
    sample *= smoothstep(static_cast<float>(fade_position_) / static_cast<float>(fade_samples_));
    fade_position_ = std::max<std::int64_t>(fade_position_ + step, 0);
  }
}

}  // namespace animac
