#include "core/voice/voice_bank.hpp"

#include <utility>

namespace animac {

void VoiceBank::Voice::glide_to(double new_key, double length_s) noexcept {
  glide_from = glided_key() - new_key;
  key = new_key;
  glide_left_s = glide_s = length_s;
}

void VoiceBank::Voice::advance(double step_s, const Settings& settings) noexcept {
  glide_left_s = std::max(glide_left_s - step_s, 0.0);
  if (hold_left_s > 0 && step_s >= hold_left_s) {
    envelope.advance(hold_left_s, settings.times);
    if (is_sounding()) envelope.release(envelope.level(settings.sustain));
    step_s -= std::exchange(hold_left_s, 0);
  }
  hold_left_s = std::max(hold_left_s - step_s, 0.0);
  envelope.advance(step_s, settings.times);
}

void VoiceBank::start_frame(const Values& values, double length_s) noexcept {
  const auto value = [&values](RigParam param) { return values[param_id(param)]; };
  const auto mode = as_choice<NoteMode>(value("voice.notes"));
  before_ = settings_;
  settings_ = {.mode = mode,
               .times = {value("voice.attack"), value("voice.decay"), value("voice.release")},
               .glide_s = value("voice.glide"),
               .sustain = mode == NoteMode::off ? 1 : value("voice.sustain"),
               .bend = value("voice.bend") * value("voice.wheel"),
               .level = value("voice.level"),
               .sensitivity = value("voice.velocity")};
  if (length_s_ == 0) before_ = settings_;
  length_s_ = length_s;
  time_s_ = 0;

  if (mode == NoteMode::off) {
    follow_pitch(value("voice.pitch"));
  } else {
    release(drone_slot);
  }
  if (value("voice.choke") == 0) return;
  for (Voice& voice : voices_) {
    if (voice.slot == no_slot && voice.is_sounding()) voice.envelope.choke(envelope_of(voice));
  }
}

// A small change is a knob or an oscillator, which must not step. A large one is a melody.
void VoiceBank::follow_pitch(float pitch_hz) noexcept {
  constexpr double least_step = 0.9;  // semitones
  const double key = 69 + 12 * std::log2(std::max<double>(pitch_hz, 1) / 440);
  Voice& voice = voices_[latest_];
  if (voice.slot != drone_slot) return start_voice(drone_slot, key, 1);
  if (key == voice.key) return;
  const bool is_step = std::abs(key - voice.key) > least_step;
  voice.notes += is_step && settings_.glide_s == 0 ? 1 : 0;
  voice.glide_to(key, std::max(settings_.glide_s, is_step ? 0 : length_s_));
}

void VoiceBank::apply(const NoteEvent& event) noexcept {
  advance_to(event.time_ms / 1000.0);
  if (event.key == NoteEvent::no_key) return release(event.slot);
  if (settings_.mode == NoteMode::mono && voices_[latest_].is_sounding()) return start_mono(event);
  release(event.slot);
  start_voice(event.slot, event.key, event.velocity);
}

void VoiceBank::apply(const NoteRepeat& repeat) noexcept {
  advance_to(repeat.time_s);
  const float gain = repeat.level * gain_of(repeat.velocity, time_s_);
  Voice* free = nullptr;
  std::size_t others = 0;
  for (Voice& voice : voices_) {
    if (voice.envelope.is_idle() && &voice != &voices_[latest_]) free = &voice;
    if (!voice.is_sounding()) continue;
    if (voice.key != repeat.key) {
      ++others;
    } else if (voice.slot != no_slot || voice.hold_left_s > 0 ||
               voice.level * envelope_of(voice) * gain_of(voice.velocity, time_s_) > gain) {
      return;
    }
  }
  if (free == nullptr || others >= max_notes || !(gain > 0 && repeat.length_s > 0)) return;
  make_room(repeat.key);
  *free = {.velocity = repeat.velocity,
           .level = repeat.level,
           .hold_left_s = repeat.length_s,
           .key = static_cast<double>(repeat.key),
           .notes = free->notes + 1};
  free->envelope.start(0);
}

// The voice sounds on, so neither its phase nor its gain jumps.
void VoiceBank::start_mono(const NoteEvent& event) noexcept {
  Voice& voice = voices_[latest_];
  const bool is_legato = voice.slot != no_slot;
  voice.slot = no_slot;
  release(event.slot);
  voice.slot = event.slot;
  voice.glide_to(event.key, is_legato ? settings_.glide_s : 0);
  for (Voice& repeat : voices_) {
    if (&repeat != &voice && repeat.slot == no_slot && repeat.key == voice.key &&
        repeat.is_sounding())
      repeat.envelope.choke(envelope_of(repeat));
  }
  ++voice.notes;
  latest_velocity_ = event.velocity;
  if (is_legato) return;
  voice.envelope.start(envelope_of(voice) * gain_of(voice.velocity, time_s_) /
                       gain_of(event.velocity, time_s_));
  voice.velocity = event.velocity;
}

void VoiceBank::start_voice(std::size_t slot, double key, float velocity) noexcept {
  make_room(key);
  const auto is_better = [this](const Voice& a, const Voice& b) {
    const auto cost = [this](const Voice& voice) {
      return voice.envelope.is_idle()     ? -1
             : voice.envelope.is_choked() ? envelope_of(voice)
                                          : HUGE_VALF;
    };
    return cost(a) < cost(b);
  };
  latest_ =
      static_cast<std::size_t>(std::ranges::min_element(voices_, is_better) - voices_.begin());
  Voice& voice = voices_[latest_];
  voice = {.slot = slot, .velocity = velocity, .key = key, .notes = voice.notes + 1};
  voice.envelope.start(0);
  latest_velocity_ = velocity;
}

// Chokes the release of the same key, which would beat against the new note, and then the faintest
// release if every voice is in use.
void VoiceBank::make_room(double key) noexcept {
  std::size_t sounding = 0;
  Voice* faintest = nullptr;
  const auto loudness = [this](const Voice& voice) {
    return voice.level * voice.velocity * envelope_of(voice);
  };
  for (Voice& voice : voices_) {
    if (!voice.is_sounding()) continue;
    if (voice.slot == no_slot && voice.key == key) {
      voice.envelope.choke(envelope_of(voice));
      continue;
    }
    ++sounding;
    if (voice.slot == no_slot && (faintest == nullptr || loudness(voice) < loudness(*faintest)))
      faintest = &voice;
  }
  if (sounding >= max_notes && faintest != nullptr)
    faintest->envelope.choke(envelope_of(*faintest));
}

void VoiceBank::release(std::size_t slot) noexcept {
  for (Voice& voice : voices_) {
    if (voice.slot != slot) continue;
    voice.slot = no_slot;
    voice.envelope.release(envelope_of(voice));
  }
}

void VoiceBank::advance_to(double time_s) noexcept {
  time_s = std::min(time_s, length_s_);
  if (time_s <= time_s_) return;
  for (Voice& voice : voices_) voice.advance(time_s - time_s_, settings_);
  time_s_ = time_s;
}

VoiceReading VoiceBank::read(std::size_t number, double time_s) const noexcept {
  Voice voice = voices_[number];
  voice.advance(std::max(time_s - time_s_, 0.0), settings_);
  const float envelope = voice.level * voice.envelope.level(ramped(&Settings::sustain, time_s));
  return {.key = voice.glided_key() + ramped(&Settings::bend, time_s),
          .velocity = voice.velocity,
          .envelope = std::min(envelope, 1.0F),
          .gain = envelope * gain_of(voice.velocity, time_s),
          .notes = voice.notes,
          .is_held = voice.slot != no_slot,
          .is_stolen = voice.envelope.is_choked()};
}

VoiceReading VoiceBank::latest() const noexcept {
  if (latest_velocity_ == 0) return {};
  VoiceReading reading = read(latest_, time_s_);
  reading.velocity = latest_velocity_;
  for (const Voice& voice : voices_)
    reading.envelope = std::max(reading.envelope, std::min(voice.level * envelope_of(voice), 1.0F));
  return reading;
}

float VoiceBank::envelope_of(const Voice& voice) const noexcept {
  return voice.envelope.level(ramped(&Settings::sustain, time_s_));
}

float VoiceBank::gain_of(float velocity, double time_s) const noexcept {
  return mix(1.0F, velocity, ramped(&Settings::sensitivity, time_s));
}

// Settings change once a frame, so they slope across it.
float VoiceBank::ramped(float Settings::* setting, double time_s) const noexcept {
  return mix(before_.*setting, settings_.*setting,
             saturate(static_cast<float>(time_s / length_s_)));
}

}  // namespace animac
