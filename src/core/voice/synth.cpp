#include "core/voice/synth.hpp"

#include "core/base/paced_yield.hpp"

namespace animac {
namespace {

constexpr std::size_t strides_per_tick = 16;

}  // namespace

Synth::Synth(double rate_hz, bool can_blank, bool has_tints)
    : rate_hz_(rate_hz),
      can_blank_(can_blank),
      has_tints_(has_tints),
      stride_(std::clamp<std::size_t>(std::lround(rate_hz / 48000), 1,
                                      longest_tick / strides_per_tick)),
      tick_(stride_ * strides_per_tick),
      levels_(rate_hz, has_tints),
      silence_{ChordGrid(rate_hz, can_blank)},
      state_(silence_) {}

void Synth::reset(float level) noexcept {
  state_ = silence_;
  levels_.reset();
  dimming_ = {level, level};
}

void Synth::start_frame(const FigureSource& source, const FrameTiming& timing) noexcept {
  const Values& values = *source.values;
  source_ = source;
  first_sample_ = timing.first_sample;
  frame_length_ = timing.length;
  // With no Z a note has no time to spare for dimming, so it fades by shrinking.
  dimming_.retarget(1, source.level * (can_blank_ ? 1 : values[param_id("beam.brightness")]));
  is_apart_ = as_choice<ChordDisplay>(values[param_id("voice.chord")]) == ChordDisplay::apart;
  is_blacked_out_ = values[param_id("beam.blackout")] != 0;
  DetailLevels::Set in_use;
  for (const FigureOscillator& oscillator : state_.oscillators) oscillator.mark_levels(in_use);
  levels_.start_frame(in_use, source_, timing.samples);
}

void Synth::follow(const VoiceBank& voices, std::size_t sample) noexcept {
  source_.live.note = playing_note(voices);
  start_tick(state_, voices, sample, &source_);
}

void Synth::start_tick(State& state, const VoiceBank& voices, std::size_t sample,
                       const FigureSource* source) noexcept {
  const double tick_s = static_cast<double>(tick_) / rate_hz_;
  const double end_s = (first_sample_ + static_cast<double>(sample + tick_)) / rate_hz_;
  const float last_share = static_cast<float>(state.tick_done) / static_cast<float>(tick_);
  state.tick_done = 0;

  const float dimming = dimming_.at(static_cast<float>(sample + tick_) / frame_length_);
  const float wanted = is_blacked_out_ ? 0 : dimming * voices.level(end_s);
  if (std::ranges::none_of(state.oscillators, &FigureOscillator::is_active)) {
    // A new note has its own attack. One that is under way, as after a blackout, must fade in.
    const float first = voices.latest().envelope > 0 ? 0 : wanted;
    state.level = {first, first};
  }
  const float level = state.level.at(last_share);
  const auto slew = static_cast<float>(tick_s / declick_s);
  state.level.retarget(last_share, std::clamp(wanted, level - slew, level + slew));

  for (std::size_t voice = 0; voice < max_voices; ++voice) {
    const bool is_silent = voices.is_idle(voice) || state.level.is_silent();
    const VoiceReading reading = is_silent ? VoiceReading{} : voices.read(voice, end_s);
    FigureOscillator& oscillator = state.oscillators[voice];
    if (oscillator.is_active() || reading.gain > 0)
      oscillator.steer(reading, last_share, rate_hz_, levels_, source);
  }
  if (is_apart_) state.grid.arrange(state.oscillators, tick_s);
}

void Synth::look_ahead(const VoiceBank& voices, std::size_t first, std::size_t count,
                       VoiceSamples& out) noexcept {
  State state = state_;
  run(state, voices, {first, count, stride_}, nullptr, out);
}

void Synth::process(const VoiceBank& voices, std::size_t first, std::size_t count,
                    VoiceSamples& out) noexcept {
  run(state_, voices, {first, count}, &source_, out);
}

void Synth::run(State& state, const VoiceBank& voices, TickPart part, const FigureSource* source,
                VoiceSamples& out) noexcept {
  const std::size_t total = part.count;
  part.share_per_sample = 1 / static_cast<float>(tick_);
  PacedYield paced(source_.live.yield);
  for (std::size_t written = 0; written < total; written += part.count) {
    if (state.tick_done == tick_) start_tick(state, voices, part.first, source);
    part.done = state.tick_done;
    part.count = std::min(total - written, (tick_ - part.done) / part.stride);

    const std::span<StereoSample> sound = std::span(out.sound).subspan(written, part.count);
    std::ranges::fill(sound, StereoSample{});
    for (std::size_t voice = 0; voice < max_voices; ++voice) {
      if (FigureOscillator& oscillator = state.oscillators[voice]; oscillator.is_active()) {
        oscillator.process(levels_, part, has_tints_, traces_[voice], sound);
        paced.after(80 + 8 * part.count);
      }
    }
    for (std::size_t i = 0; i < sound.size(); ++i) {
      for (float& side : sound[i]) side *= state.level.at(part.share(i));
    }
    const Chord chord{state.oscillators, traces_, state.level, has_tints_};
    is_apart_ ? state.grid.process(chord, part, out, written)
              : sum_chord(chord, part, out, written);

    part.first += part.count * part.stride;
    state.tick_done += part.count * part.stride;
    paced.after(100 + 4 * part.count);
  }
}

}  // namespace animac
