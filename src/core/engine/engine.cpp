#include "core/engine/engine.hpp"

#include <utility>

#include "core/beam/picture_mixer.hpp"
#include "core/engine/beam_sound.hpp"
#include "core/engine/frame_sharer.hpp"
#include "core/engine/voice_output.hpp"
#include "core/voice/note_player.hpp"

namespace animac {
namespace {

std::int64_t first_sample_from(double time_s, double rate_hz) noexcept {
  return static_cast<std::int64_t>(std::ceil(in_samples(to_flicks(time_s), rate_hz)));
}

// A frame lasts one period, unless an editor has cut into the tape there.
double length_in_samples(const Frame& frame, double rate_hz) noexcept {
  const double refresh_hz = frame.values[param_id("clock.refresh")];
  const double length_s = frame.end_s - frame.start_s;
  return std::abs(length_s - 1 / refresh_hz) < 1e-8 ? rate_hz / refresh_hz : rate_hz * length_s;
}

EnginePorts with_own_ports(EnginePorts ports, Sidechain* sidechain,
                           AudioFeed* host_input) noexcept {
  ports.sidechain = sidechain;
  if (host_input != nullptr) ports.sound = host_input;
  return ports;
}

}  // namespace

Engine::Engine(const OutputSetup& setup, const EnginePorts& ports)
    : setup_(setup),
      clock_hz_(setup_.rate_hz * setup_.slow),
      host_input_(ports.host_inputs > 0
                      ? std::make_unique<AudioFeed>(AudioFeed::Pace::device, clock_hz_,
                                                    std::min(ports.host_inputs, max_inputs))
                      : nullptr),
      ports_(with_own_ports(ports, &sidechain_, host_input_.get())),
      sidechain_(ports_),
      output_(setup_),
      voltages_(setup_.routing),
      sound_(setup_.routing, ports, clock_hz_),
      beam_sound_(sound_.needs_beam() && setup_.slow == 1 ? std::make_unique<BeamSound>(clock_hz_)
                                                          : nullptr),
      voice_(setup_.slow == 1 ? std::make_unique<VoiceOutput>(setup_) : nullptr),
      fade_samples_(std::llround(fade_s * setup_.rate_hz)) {}

Engine::~Engine() = default;

// Unless it has to seek, the first frame waits for `process`, and so receives events sent before
// then.
void Engine::start(ProgramInstance& instance, std::optional<double> resumed_s, double start_s) {
  Animator& animator = instance.animator_;
  sidechain_.open_for(instance.program().rig);
  if (resumed_s) {
    animator.skip_files();
    sidechain_.cue(to_flicks(*resumed_s));
    jump_to(*resumed_s);
  } else if (start_s == 0) {
    animator.cue(0);
    sidechain_.cue(0);
  } else {
    animator.seek(start_s);
    sidechain_.cue(to_flicks(animator.frame().start_s));
    jump_to(start_s);
    draw(instance, false);
  }
}

void Engine::set_pacing(const Pacing& pacing) noexcept {
  yield_ = pacing.yield;
  sound_.divert_monitor(pacing.monitor);
}

void Engine::jump_to(double time_s) noexcept {
  const std::int64_t sample = first_sample_from(time_s, clock_hz_);
  drive_.shift(to_flicks(static_cast<double>(sample - now_) / clock_hz_));
  now_ = frame_end_ = sample;
}

void Engine::set_profile(ProgramInstance& instance, const ScopeProfile& profile) noexcept {
  output_.set_profile(profile);
  instance.spot_killer_.set_profile(profile);
  if (voice_) voice_->set_profile(profile);
}

void Engine::take_input(std::span<const float* const> planar, std::size_t first,
                        std::size_t samples) noexcept {
  if (!host_input_) return;
  std::array<float, max_inputs> all{};
  const std::span<float> frame = std::span(all).first(host_input_->channels());
  for (std::size_t i = first; i < first + samples; ++i) {
    for (std::size_t channel = 0; channel < std::min(frame.size(), planar.size()); ++channel)
      frame[channel] = planar[channel] != nullptr ? planar[channel][i] : 0;
    host_input_->queue().push(frame);
  }
}

// Finds the frame's samples, and shows its values to the voltage outputs and the view.
FrameTiming Engine::place(ProgramInstance& instance) noexcept {
  const Frame& frame = instance.animator_.frame();
  frame_first_ = first_sample_from(frame.start_s, clock_hz_);
  frame_end_ = first_sample_from(frame.end_s, clock_hz_);
  frame_lead_ = static_cast<double>(frame_first_) - in_samples(to_flicks(frame.start_s), clock_hz_);
  now_ = std::clamp(now_, frame_first_, frame_end_);
  const auto samples = static_cast<std::size_t>(frame_end_ - frame_first_);
  voltages_.start_frame(instance.cv_params_, instance.program().rig.params(), frame.values,
                        samples);
  const auto song_of = [](ProgramInstance* each) {
    return each != nullptr ? SongMixer::Source{each->piece_.get(), each->animator_.origin_s()}
                           : SongMixer::Source{};
  };
  sound_.songs().start_frame(song_of(&instance), song_of(leaving_), transition_.progress, samples);
  front_ = &instance;
  instance.published_frame_.draft() = frame;  // the same size every time, so this does not allocate
  instance.published_frame_.publish();
  return {.length = static_cast<float>(length_in_samples(frame, clock_hz_)),
          .first_sample = static_cast<float>(frame_lead_),
          .samples = samples,
          .odd = frame.number % 2 != 0,
          .slow = static_cast<float>(setup_.slow),
          .number = static_cast<unsigned>(frame.number)};
}

void Engine::draw(ProgramInstance& instance, bool fades_out) noexcept {
  const FrameTiming timing = place(instance);
  fading_ = fades_out;
  if (fading_) sound_.fade_out();
  const bool was_voiced = std::exchange(is_voiced_, false);
  is_shared_ = has_two_voices_ = false;
  Beam& beam = instance.spot_killer_.beam();
  if (fading_ && fade_position_ == 0) {
    // Dark only once a whole idle frame has gone out, which also flushes any delay on Z.
    dark_ = std::exchange(idle_, true);
    beam.draw_idle(timing);
    if (beam_sound_) beam_sound_->start_silent_frame();
  } else {
    draw_figure(instance, timing, was_voiced);
  }
  if (fading_) beam.samples().driving = false;
}

bool Engine::plays_voice(const ProgramInstance& instance) const noexcept {
  const Frame& frame = instance.animator_.frame();
  return frame.has_voice && voice_ && VoiceOutput::suits_display(frame.values);
}

void Engine::draw_figure(ProgramInstance& instance, const FrameTiming& timing,
                         bool was_voiced) noexcept {
  const LiveInputs live = gather_live_inputs(instance, timing);
  record_waits_ = !fading_ && (instance.animator_.frame().has_voice || leaving_has_voice());
  if (!fading_ && !record_waits_) record(instance);
  yield_();
  if (is_mixing()) return draw_pieces(instance, live, timing, was_voiced);
  draw_front(source_of(instance, live, timing), timing, was_voiced);
}

FigureSource Engine::source_of(ProgramInstance& piece, const LiveInputs& live,
                               const FrameTiming& timing) noexcept {
  return {&piece.spot_killer_.beam(), &piece.animator_.frame().values, live, timing.number};
}

void Engine::draw_front(const FigureSource& source, const FrameTiming& timing,
                        bool was_voiced) noexcept {
  is_voiced_ = plays_voice(*front_);
  if (!is_voiced_) {
    front_->spot_killer_.draw(*source.values, timing, source.live);
    yield_();
    if (beam_sound_) beam_sound_->start_frame(source, timing);
    return;
  }
  if (!was_voiced) voice_->reset();
  voice_->start_frame(source, timing);
  yield_();
  if (beam_sound_) beam_sound_->start_voice_frame();
}

void Engine::latch(ProgramInstance& instance, LatchedFrame& latched) {
  latched.program = instance.program_;
  latched.values = instance.animator_.frame().values;
  latched.timing = place(instance);
  latched.keep(gather_live_inputs(instance, latched.timing));
  record(instance);

  const bool has_others = setup_.routing.carries_sound() || !setup_.routing.values.empty();
  latched.beside.assign(has_others ? latched.timing.samples * setup_.routing.channels() : 0, 0);
  write_side_channels(0, latched.beside);
  now_ = frame_end_;
}

void Engine::complete(const LatchedFrame& latched, const Samples& samples,
                      std::span<float> out) noexcept {
  const std::vector<Signal>& signals = setup_.routing.outputs;
  output_.process(samples.block(0, latched.timing.samples),
                  out.first(latched.timing.samples * signals.size()));
  for (std::size_t channel = 0; channel < signals.size(); ++channel) {
    if (!is_sound(signals[channel]) && signals[channel] != Signal::value) continue;
    for (std::size_t i = channel; i < latched.beside.size(); i += signals.size())
      out[i] = latched.beside[i];
  }
}

// Videos start with their piece. Under a tape they follow its time, so that they are the same on
// every pass.
double Engine::time_in_piece(const ProgramInstance& piece, const Frame& frame) noexcept {
  if (!frame.tape.present || frame.tape.from_input)
    return frame.start_s - piece.animator_.origin_s();
  return frame.tape.time_s - (piece.piece_ ? piece.piece_->taped_begin_s() : 0);
}

LiveInputs Engine::gather_live_inputs(ProgramInstance& instance,
                                      const FrameTiming& timing) noexcept {
  const Frame& frame = instance.animator_.frame();
  const double time_s = time_in_piece(instance, frame);
  for (std::size_t i = 0; i < instance.pictures_.size(); ++i) {
    instance.pictures_[i] = instance.program().videos[i]->picture_at(time_s);
    instance.lines_[i] = instance.program().videos[i]->lines_at(time_s);
  }
  const Flicks start = to_flicks(frame.start_s);
  const Flicks end = to_flicks(frame.end_s);
  const FrameAudio sound = sound_.songs().read_frame(sidechain_.read_frame(start, end), start, end);
  yield_();
  LiveInputs live{
      .sounds = instance.inputs_.at_samples(sound, timing),
      .videos = instance.pictures_,
      .lines = instance.lines_,
      .earlier = instance.animator_.earlier_values(),
      .drive_turns =
          drive_.turns_at(to_flicks(frame.start_s), frame.values[param_id("depth.rate")]),
      .time_s = time_s,
      .note = frame.has_voice ? playing_note(instance.animator_.notes().voices()) : PlayingNote{},
      .yield = yield_};
  if (leaving_ != nullptr) gather_leaving_inputs(instance, live, sound, timing);
  return live;
}

}  // namespace animac
