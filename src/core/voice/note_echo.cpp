#include "core/voice/note_echo.hpp"

#include <algorithm>

#include "core/base/maths.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// Any closer, and the repeats would be heard as one rough note.
bool NoteEcho::is_on() const noexcept {
  constexpr float least_delay_s = 0.03F;
  return settings_.amount > 0 && settings_.delay_s >= least_delay_s;
}

void NoteEcho::start_frame(const Settings& settings, float sustain) noexcept {
  settings_ = settings;
  sustain_ = sustain;
  if (!is_on()) clear();
}

void NoteEcho::end_frame(double length_s) noexcept {
  for (Note& note : std::span(notes_).first(count_)) {
    note.start_s -= length_s;
    note.due_s -= length_s;
  }
}

void NoteEcho::hear(const NoteEvent& event) noexcept {
  const double time_s = event.time_ms / 1000.0;
  for (Note& note : std::span(notes_).first(count_)) {
    if (!note.is_held || note.slot != event.slot) continue;
    note.is_held = false;
    note.length_s = time_s - note.start_s;
  }
  if (event.key == NoteEvent::no_key || !is_on()) return;
  if (count_ == notes_.size()) forget(0);
  notes_[count_++] = {.slot = event.slot,
                      .key = event.key,
                      .velocity = event.velocity,
                      .start_s = time_s,
                      .due_s = time_s + settings_.delay_s};
}

std::size_t NoteEcho::earliest() const noexcept {
  const auto notes = std::span(notes_).first(count_);
  return static_cast<std::size_t>(std::ranges::min_element(notes, {}, &Note::due_s) -
                                  notes.begin());
}

double NoteEcho::next_s() const noexcept {
  return count_ > 0 ? notes_[earliest()].due_s : HUGE_VAL;
}

NoteRepeat NoteEcho::take() noexcept {
  constexpr double longest = 0.6;  // of the delay, so that each is over before the next
  const std::size_t index = earliest();
  Note& note = notes_[index];
  NoteRepeat repeat{note.due_s, std::min(note.length_s, longest * settings_.delay_s), note.key,
                    note.velocity};
  note.due_s += settings_.delay_s;
  if (note.is_held) {
    note.level = sustain_;
    return repeat;
  }
  const float left =
      std::min(settings_.count, float{max_echo_repeats}) - static_cast<float>(note.repeats++);
  note.level *= settings_.decay;
  repeat.level = settings_.amount * note.level * saturate(left);
  if (left <= 1) forget(index);
  return repeat;
}

void NoteEcho::forget(std::size_t note) noexcept {
  for (--count_; note < count_; ++note) notes_[note] = notes_[note + 1];
}

}  // namespace animac
