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

constexpr std::size_t acts_kept = 32;  // for a recording that lags behind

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

Feeds with_ear(Feeds feeds, Ear& ear) noexcept {
  feeds.ear = &ear;
  return feeds;
}

ParamId* value_of(Action& action) noexcept {
  if (auto* set = std::get_if<SetValue>(&action)) return &set->id;
  if (auto* nudge = std::get_if<Nudge>(&action)) return &nudge->id;
  if (auto* arm = std::get_if<Arm>(&action)) return &arm->id;
  auto* release = std::get_if<Release>(&action);
  return release != nullptr ? &release->id : nullptr;
}

}  // namespace

Engine::Engine(Act act, const OutputSetup& setup, double start_s, const Feeds& feeds)
    : setup_(checked(setup)),
      clock_hz_(setup_.rate_hz * setup_.slow),
      ear_(feeds),
      feeds_(with_ear(feeds, ear_)),
      output_(setup_),
      voltages_(setup_.routing),
      sound_(setup_.routing, feeds, clock_hz_),
      playing_(std::make_shared<Cast>(std::move(act), setup_, feeds_, 0)),
      acts_{playing_->act_},
      cast_(playing_.get()),
      fade_samples_(std::llround(fade_s * setup_.rate_hz)),
      profile_(setup_.profile) {
  ear_.open_for(cast_->act().rig);
  // From time 0 the first frame waits for `process`, so that it hears events sent before then.
  if (start_s == 0) {
    cast_->animator_.cue(0);
    ear_.cue(0);
  } else {
    cast_->animator_.seek(start_s);
    ear_.cue(to_flicks(cast_->animator_.frame().start_s));
    draw_frame();
    now_ = std::max(first_sample_from(start_s, clock_hz_), frame_first_);
    published_now_ = now_;
  }
}

EventQueue& Engine::add_sender() {
  return senders_.emplace_back(std::max(queue_events, playing_->act().rig.params().size()));
}

// With the lock held. An offer that the audio thread has picked up is as good as drawn.
void Engine::settle(bool withdraw) {
  if (!next_) return;
  if (withdraw && offered_.exchange(nullptr) != nullptr) return next_.reset();
  while (withdraw && drawn_ != next_.get()) std::this_thread::yield();
  if (drawn_ != next_.get()) return;
  playing_ = std::move(next_);
  change_ = Change::edit;
}

std::shared_ptr<Cast> Engine::cast() {
  const std::scoped_lock lock(casts_mutex_);
  settle(false);
  return playing_;
}

std::shared_ptr<const Act> Engine::act_of(std::uint32_t edition) {
  const std::scoped_lock lock(casts_mutex_);
  const std::size_t age = editions_ - edition;
  return age < acts_.size() ? acts_[age] : nullptr;
}

std::shared_ptr<Cast> Engine::offer(Act act, Change change) {
  const std::scoped_lock lock(casts_mutex_);
  settle(true);
  change_ = std::max(change_, change);
  auto cast = std::make_shared<Cast>(std::move(act), setup_, feeds_, editions_ + 1);
  ++editions_;
  acts_.push_front(cast->act_);
  acts_.resize(std::min(acts_.size(), acts_kept));
  cast->legacy_ = Legacy(cast->act(), playing_->act(), change_);
  next_ = cast;
  offered_ = cast.get();
  return cast;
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

    Samples& samples = cast_->beam_.samples();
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
  if (Cast* next = offered_.exchange(nullptr)) {
    next->animator_.take_place_of(cast_->animator_, next->legacy_);
    last_edition_ = std::exchange(cast_, next)->edition();
    ear_.open_for(cast_->act().rig);
  }
}

// An event may have been on its way as the act changed, and number its value in the old way.
void Engine::deliver(Event event) noexcept {
  ParamId* id = value_of(event.action);
  if (id != nullptr && event.edition != cast_->edition()) {
    const auto& new_ids = cast_->legacy_.new_ids;
    const auto heir =
        event.edition == last_edition_ && *id < new_ids.size() ? new_ids[*id] : std::nullopt;
    if (!heir) return;
    *id = *heir;
  }
  cast_->animator_.receive(event.action, static_cast<double>(event.sample) / clock_hz_);
}

// In order of time, whoever sent them.
void Engine::take_events() noexcept {
  // Bounded, so that a sender who never pauses cannot hold the beam up.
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
  const Cast* const before = cast_;
  take_offer();
  take_events();
  if (profile_.changed() || cast_ != before) {
    const ScopeProfile& profile = profile_.latest();
    output_.set_profile(profile);
    cast_->beam_.set_profile(profile);
  }
  cast_->animator_.advance();
}

void Engine::next_frame() noexcept {
  advance();
  draw_frame();
  drawn_ = cast_;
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
  const Frame& frame = cast_->animator_.frame();
  const FrameTiming timing = place(frame);
  fading_ = stopping_.load(std::memory_order_relaxed);
  if (fading_) sound_.fade_out();
  if (fading_ && fade_position_ == 0) {
    // Dark only once a whole idle frame has gone out, which also flushes any delay on Z.
    dark_.store(std::exchange(idle_, true), std::memory_order_relaxed);
    cast_->beam_.draw_idle(timing);
  } else {
    const Live live = live_in(frame, timing);
    if (!fading_) record(frame);
    cast_->beam_.draw(frame.values, timing, live);
  }
  if (fading_) cast_->beam_.samples().driving = false;
  publish(frame, timing);
}

void Engine::sketch(Sketch& sketch) {
  advance();
  const Frame& frame = cast_->animator_.frame();
  sketch.act = cast_->act_;
  sketch.values = frame.values;
  sketch.timing = place(frame);
  sketch.keep(live_in(frame, sketch.timing));
  record(frame);
  publish(frame, sketch.timing);
  drawn_ = cast_;

  const bool has_others = setup_.routing.carries_sound() || !setup_.routing.values.empty();
  sketch.beside.assign(has_others ? sketch.timing.samples * channels() : 0, 0);
  voltages_.write(0, sketch.beside);
  sound_.write(frame_lead_, sketch.beside);
  published_now_ = now_ = frame_end_;
}

void Engine::complete(const Sketch& sketch, const Samples& samples, std::span<float> out) noexcept {
  const std::vector<Signal>& signals = setup_.routing.outputs;
  output_.process(samples.block(0, sketch.timing.samples),
                  out.first(sketch.timing.samples * signals.size()));
  for (std::size_t channel = 0; channel < signals.size(); ++channel) {
    if (!is_sound(signals[channel]) && signals[channel] != Signal::value) continue;
    for (std::size_t i = channel; i < sketch.beside.size(); i += signals.size())
      out[i] = sketch.beside[i];
  }
}

void Engine::publish(const Frame& frame, const FrameTiming& timing) noexcept {
  voltages_.start_frame(cast_->sent_values_, cast_->act().rig.params(), frame.values,
                        timing.samples);
  cast_->watched_.draft() = frame;  // the same size every time, so this does not allocate
  cast_->watched_.publish();
}

// Videos go by the tape's time, so that each pass finds them in the same place.
Live Engine::live_in(const Frame& frame, const FrameTiming& timing) noexcept {
  const double time_s = frame.tape.present && !frame.tape.wired ? frame.tape.time_s : frame.start_s;
  for (std::size_t i = 0; i < cast_->pictures_.size(); ++i)
    cast_->pictures_[i] = cast_->act().videos[i]->picture_at(time_s);
  const FrameSound sound = ear_.listen(to_flicks(frame.start_s), to_flicks(frame.end_s));
  return {.sounds = cast_->inputs_.at_samples(sound, timing),
          .videos = cast_->pictures_,
          .drive_turns =
              drive_.turns_at(to_flicks(frame.start_s), frame.values[param_id("depth.rate")])};
}

// An overdub goes by the tape's time instead, and so from the tape player.
void Engine::record(const Frame& frame) noexcept {
  RecordFeed* feed = feeds_.record;
  if (feed == nullptr || feed->setup().overdubs) return;
  feed->set_pass(frame.recording ? std::optional(feed->starts()) : std::nullopt);
  if (!frame.recording) return;
  ear_.pass_on(*feed);
  const Tile tile{to_flicks(frame.start_s), to_flicks(frame.end_s), frame.number};
  Mark mark{tile, feed->starts(), cast_->edition()};
  if (feeds_.deck != nullptr && !feeds_.deck->setup().wired) {
    mark.played_time = feeds_.deck->shown().time;
    mark.played_speed = feeds_.deck->shown().speed;
  }
  feed->send(mark, std::span(frame.values).first(lane_count(cast_->act().rig.params())));
}

// Only Z fades. Shrinking X and Y too would gather the light into a spot.
void Engine::fade(std::span<float> z) noexcept {
  const std::int64_t step = fading_ ? -1 : 1;
  for (float& sample : z) {
    if (step > 0 && fade_position_ == fade_samples_) return;
    sample *= smoothstep(static_cast<float>(fade_position_) / static_cast<float>(fade_samples_));
    fade_position_ = std::max<std::int64_t>(fade_position_ + step, 0);
  }
}

}  // namespace animac
