#include "core/engine/engine.hpp"

#include <fmt/core.h>

#include <thread>
#include <utility>

#include "core/base/diagnostic.hpp"
#include "core/base/maths.hpp"

namespace animac {
namespace {

// Over half a second of the densest flood that USB MIDI can carry, and the longest frame is 83 ms.
constexpr std::size_t queue_events = 16384;

constexpr std::size_t programs_kept = 32;  // for a recording that lags behind

OutputSetup checked(const OutputSetup& setup) {
  if (!(setup.rate_hz >= min_rate_hz && setup.rate_hz <= max_rate_hz)) {
    throw UsageError(fmt::format("a sample rate of {} Hz is not supported", setup.rate_hz),
                     fmt::format("use one from {} to {}", min_rate_hz, max_rate_hz));
  }
  if (setup.routing.outputs.empty()) throw UsageError("there are no channels", "try x,y,z");
  return setup;
}

std::int64_t first_sample_from(double time_s, double rate_hz) noexcept {
  return static_cast<std::int64_t>(std::ceil(in_samples(to_flicks(time_s), rate_hz)));
}

// A frame lasts one period, unless an editor has cut into the tape there.
double length_in_samples(const Frame& frame, double rate_hz) noexcept {
  const double refresh_hz = frame.values[param_id("clock.refresh")];
  const double length_s = frame.end_s - frame.start_s;
  return std::abs(length_s - 1 / refresh_hz) < 1e-8 ? rate_hz / refresh_hz : rate_hz * length_s;
}

EnginePorts with_sidechain(EnginePorts engine_ports, Sidechain& sidechain) noexcept {
  engine_ports.sidechain = &sidechain;
  return engine_ports;
}

ParamId* value_of(Action& action) noexcept {
  if (auto* set = std::get_if<SetValue>(&action)) return &set->id;
  if (auto* nudge = std::get_if<Nudge>(&action)) return &nudge->id;
  if (auto* arm = std::get_if<Arm>(&action)) return &arm->id;
  auto* release = std::get_if<Release>(&action);
  return release != nullptr ? &release->id : nullptr;
}

}  // namespace

Engine::Engine(Program program, const OutputSetup& setup, double start_s,
               const EnginePorts& engine_ports)
    : setup_(checked(setup)),
      clock_hz_(setup_.rate_hz * setup_.slow),
      sidechain_(engine_ports),
      engine_ports_(with_sidechain(engine_ports, sidechain_)),
      output_(setup_),
      voltages_(setup_.routing),
      sound_(setup_.routing, engine_ports, clock_hz_),
      playing_(std::make_shared<ProgramInstance>(std::move(program), setup_, engine_ports_, 0)),
      programs_{playing_->program_},
      instance_(playing_.get()),
      fade_samples_(std::llround(fade_s * setup_.rate_hz)),
      profile_(setup_.profile) {
  sidechain_.open_for(instance_->program().rig);
  // From time 0 the first frame waits for `process`, so that it sees events sent before then.
  if (start_s == 0) {
    instance_->animator_.cue(0);
    sidechain_.cue(0);
  } else {
    instance_->animator_.seek(start_s);
    sidechain_.cue(to_flicks(instance_->animator_.frame().start_s));
    draw_frame();
    now_ = std::max(first_sample_from(start_s, clock_hz_), frame_first_);
    published_now_ = now_;
  }
}

EventQueue& Engine::add_sender() {
  return senders_.emplace_back(std::max(queue_events, playing_->program().rig.params().size()));
}

// Call with the lock held. An offer that the audio thread has taken cannot be withdrawn, and is
// about to be drawn.
void Engine::collect_offer(bool withdraw) {
  if (!next_) return;
  if (withdraw && offered_.exchange(nullptr) != nullptr) return next_.reset();
  while (withdraw && drawn_ != next_.get()) std::this_thread::yield();
  if (drawn_ != next_.get()) return;
  playing_ = std::move(next_);
  change_ = ProgramChangeKind::edit;
}

std::shared_ptr<ProgramInstance> Engine::instance() {
  const std::scoped_lock lock(instances_mutex_);
  collect_offer(false);
  return playing_;
}

std::shared_ptr<const Program> Engine::program_of(std::uint32_t generation) {
  const std::scoped_lock lock(instances_mutex_);
  const std::size_t age = generations_ - generation;
  return age < programs_.size() ? programs_[age] : nullptr;
}

std::shared_ptr<ProgramInstance> Engine::offer(Program program, ProgramChangeKind change) {
  const std::scoped_lock lock(instances_mutex_);
  collect_offer(true);
  change_ = std::max(change_, change);
  auto instance = std::make_shared<ProgramInstance>(std::move(program), setup_, engine_ports_,
                                                    generations_ + 1);
  ++generations_;
  programs_.push_front(instance->program_);
  programs_.resize(std::min(programs_.size(), programs_kept));
  instance->migration_ = StateMigration(instance->program(), playing_->program(), change_);
  next_ = instance;
  offered_ = instance.get();
  return instance;
}

void Engine::set_profile(const ScopeProfile& profile) noexcept {
  profile_.draft() = profile;
  profile_.publish();
}

void Engine::process(std::span<float> out) noexcept ANIMAC_NONBLOCKING {
  const auto width = static_cast<std::size_t>(channels());
  while (out.size() >= width) {
    if (now_ == frame_end_) next_frame();
    const auto first = static_cast<std::size_t>(now_ - frame_first_);
    const auto size = std::min(out.size() / width, static_cast<std::size_t>(frame_end_ - now_));

    Samples& samples = instance_->beam_.samples();
    fade(std::span(samples.z).subspan(first, size));
    output_.process(samples.block(first, size), out.first(size * width));
    voltages_.write(first, out.first(size * width));
    sound_.write(frame_lead_ + static_cast<double>(first), out.first(size * width));
    out = out.subspan(size * width);
    now_ += static_cast<std::int64_t>(size);
  }
  published_now_.store(now_, std::memory_order_relaxed);
}

void Engine::take_offer() noexcept {
  if (ProgramInstance* next = offered_.exchange(nullptr)) {
    next->animator_.take_state_from(instance_->animator_, next->migration_);
    last_generation_ = std::exchange(instance_, next)->generation();
    sidechain_.open_for(instance_->program().rig);
  }
}

// An event may have been queued before the program changed, and so use the old parameter ids.
void Engine::deliver(Event event) noexcept {
  ParamId* id = value_of(event.action);
  if (id != nullptr && event.generation != instance_->generation()) {
    const auto& new_ids = instance_->migration_.new_ids;
    const auto new_index =
        event.generation == last_generation_ && *id < new_ids.size() ? new_ids[*id] : std::nullopt;
    if (!new_index) return;
    *id = *new_index;
  }
  instance_->animator_.receive(event.action, static_cast<double>(event.sample) / clock_hz_);
}

// Merges all senders' events in order of time.
void Engine::take_events() noexcept {
  // Bounded, so that a sender that never pauses cannot stall the beam.
  std::size_t left = 0;
  for (const EventQueue& sender : senders_) left += sender.capacity();
  for (; left > 0; --left) {
    EventQueue* earliest = nullptr;
    std::int64_t before = now_ + 1;
    for (EventQueue& sender : senders_) {
      if (const Event* event = sender.front(); event != nullptr && event->sample < before) {
        earliest = &sender;
        before = event->sample;
      }
    }
    if (earliest == nullptr) return;
    deliver(*earliest->front());
    earliest->pop();
  }
}

void Engine::advance() noexcept {
  const ProgramInstance* const before = instance_;
  take_offer();
  take_events();
  if (profile_.changed() || instance_ != before) {
    const ScopeProfile& profile = profile_.latest();
    output_.set_profile(profile);
    instance_->beam_.set_profile(profile);
  }
  instance_->animator_.advance();
}

void Engine::next_frame() noexcept {
  advance();
  draw_frame();
  drawn_ = instance_;
}

FrameTiming Engine::place(const Frame& frame) noexcept {
  frame_first_ = first_sample_from(frame.start_s, clock_hz_);
  frame_end_ = first_sample_from(frame.end_s, clock_hz_);
  frame_lead_ = static_cast<double>(frame_first_) - in_samples(to_flicks(frame.start_s), clock_hz_);
  return {.length = static_cast<float>(length_in_samples(frame, clock_hz_)),
          .first_sample = static_cast<float>(frame_lead_),
          .samples = static_cast<std::size_t>(frame_end_ - frame_first_),
          .odd = frame.number % 2 != 0,
          .slow = static_cast<float>(setup_.slow),
          .number = static_cast<unsigned>(frame.number)};
}

void Engine::draw_frame() noexcept {
  const Frame& frame = instance_->animator_.frame();
  const FrameTiming timing = place(frame);
  fading_ = stopping_.load(std::memory_order_relaxed);
  if (fading_) sound_.fade_out();
  if (fading_ && fade_position_ == 0) {
    // Dark only once a whole idle frame has gone out, which also flushes any delay on Z.
    dark_.store(std::exchange(idle_, true), std::memory_order_relaxed);
    instance_->beam_.draw_idle(timing);
  } else {
    const LiveInputs live = gather_live_inputs(frame, timing);
    if (!fading_) record(frame);
    instance_->beam_.draw(frame.values, timing, live);
  }
  if (fading_) instance_->beam_.samples().driving = false;
  publish(frame, timing);
}

void Engine::latch(LatchedFrame& latched) {
  advance();
  const Frame& frame = instance_->animator_.frame();
  latched.program = instance_->program_;
  latched.values = frame.values;
  latched.timing = place(frame);
  latched.keep(gather_live_inputs(frame, latched.timing));
  record(frame);
  publish(frame, latched.timing);
  drawn_ = instance_;

  const bool has_others = setup_.routing.carries_sound() || !setup_.routing.values.empty();
  latched.beside.assign(has_others ? latched.timing.samples * channels() : 0, 0);
  voltages_.write(0, latched.beside);
  sound_.write(frame_lead_, latched.beside);
  published_now_ = now_ = frame_end_;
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

void Engine::publish(const Frame& frame, const FrameTiming& timing) noexcept {
  voltages_.start_frame(instance_->cv_params_, instance_->program().rig.params(), frame.values,
                        timing.samples);
  instance_->published_frame_.draft() =
      frame;  // the same size every time, so this does not allocate
  instance_->published_frame_.publish();
}

// Videos follow the tape's time, so that they are the same on every pass.
LiveInputs Engine::gather_live_inputs(const Frame& frame, const FrameTiming& timing) noexcept {
  const double time_s =
      frame.tape.present && !frame.tape.from_input ? frame.tape.time_s : frame.start_s;
  for (std::size_t i = 0; i < instance_->pictures_.size(); ++i)
    instance_->pictures_[i] = instance_->program().videos[i]->picture_at(time_s);
  const FrameAudio sound = sidechain_.read_frame(to_flicks(frame.start_s), to_flicks(frame.end_s));
  return {.sounds = instance_->inputs_.at_samples(sound, timing),
          .videos = instance_->pictures_,
          .drive_turns =
              drive_.turns_at(to_flicks(frame.start_s), frame.values[param_id("depth.rate")])};
}

// An overdub uses the tape's time instead, so the tape player records it.
void Engine::record(const Frame& frame) noexcept {
  RecordFeed* feed = engine_ports_.record;
  if (feed == nullptr || feed->setup().overdubs) return;
  feed->set_pass(frame.recording ? std::optional(feed->starts()) : std::nullopt);
  if (!frame.recording) return;
  sidechain_.send_to_recorder(*feed);
  const FrameSpan frame_span{to_flicks(frame.start_s), to_flicks(frame.end_s), frame.number};
  RecordedFrame recorded{frame_span, feed->starts(), instance_->generation()};
  if (engine_ports_.deck != nullptr && !engine_ports_.deck->setup().from_input) {
    recorded.played_time = engine_ports_.deck->current().time;
    recorded.played_speed = engine_ports_.deck->current().speed;
  }
  feed->send(recorded,
             std::span(frame.values).first(lane_count(instance_->program().rig.params())));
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
