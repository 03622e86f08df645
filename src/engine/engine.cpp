#include "engine/engine.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/diagnostic.hpp"
#include "base/maths.hpp"
#include "engine/spot_killer.hpp"

namespace animac {
namespace {

// Over half a second of the densest flood that USB MIDI can carry, and the longest frame is 83 ms.
constexpr std::size_t queue_events = 16384;

OutputSetup checked(const OutputSetup& setup) {
  if (!(setup.rate_hz >= min_rate_hz && setup.rate_hz <= max_rate_hz)) {
    throw UsageError(fmt::format("a sample rate of {} Hz is not supported", setup.rate_hz),
                     fmt::format("use one from {} to {}", min_rate_hz, max_rate_hz));
  }
  if (setup.routing.outputs.empty()) throw UsageError("there are no channels", "try x,y,z");
  return setup;
}

// A time in samples, on a grid coarse enough to absorb a week's rounding. Frames that last whole
// samples then repeat bit for bit.
double in_samples(double time_s, double rate_hz) noexcept {
  constexpr double grid = 1024;
  return std::round(time_s * rate_hz * grid) / grid;
}

std::int64_t first_sample_from(double time_s, double rate_hz) noexcept {
  return static_cast<std::int64_t>(std::ceil(in_samples(time_s, rate_hz)));
}

}  // namespace

Engine::Engine(Act act, const OutputSetup& setup, double start_s)
    : act_(std::move(act)),
      setup_(checked(setup)),
      animator_(act_),
      beam_(act_.rig, setup_.rate_hz, setup_.routing.can_blank()),
      output_(setup_),
      fade_samples_(std::llround(fade_s * setup_.rate_hz)),
      watched_(animator_.frame()),
      profile_(setup_.profile) {
  // From time 0 the first frame waits for `process`, so that it hears events sent before then.
  if (start_s != 0) {
    animator_.seek(start_s);
    draw_frame();
    now_ = std::max(first_sample_from(start_s, setup_.rate_hz), frame_first_);
    published_now_ = now_;
  }
}

EventQueue& Engine::add_sender() {
  return senders_.emplace_back(std::max(queue_events, act_.rig.params().size()));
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

    Samples& samples = beam_.samples();
    fade(std::span(samples.z).subspan(first, size));
    output_.process(samples.block(first, size), out.first(size * width));
    out = out.subspan(size * width);
    now_ += static_cast<std::int64_t>(size);
  }
  published_now_.store(now_, std::memory_order_relaxed);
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
    animator_.receive(earliest->front()->action, static_cast<double>(before) / setup_.rate_hz);
    earliest->pop();
  }
}

void Engine::next_frame() noexcept {
  take_events();
  if (profile_.changed()) output_.set_profile(profile_.latest());
  animator_.advance();
  draw_frame();
}

void Engine::draw_frame() noexcept {
  const Frame& frame = animator_.frame();
  const double start = in_samples(frame.start_s, setup_.rate_hz);
  frame_first_ = first_sample_from(frame.start_s, setup_.rate_hz);
  frame_end_ = first_sample_from(frame.end_s, setup_.rate_hz);
  const FrameTiming timing{
      .length = static_cast<float>(setup_.rate_hz / frame.values[param_id("clock.refresh")]),
      .first_sample = static_cast<float>(static_cast<double>(frame_first_) - start),
      .samples = static_cast<std::size_t>(frame_end_ - frame_first_),
      .odd = frame.number % 2 != 0};

  if (stopping_.load(std::memory_order_relaxed) && fade_position_ == 0) {
    // Dark only once a whole idle frame has gone out, which also flushes any delay on Z.
    dark_.store(std::exchange(idle_, true), std::memory_order_relaxed);
    beam_.draw_idle(timing);
  } else {
    beam_.draw(frame.values, timing);
    const bool rested = kill_spots(beam_.samples(), timing.samples);
    if (rested && !setup_.routing.can_blank()) beam_.draw_idle(timing);
  }

  watched_.draft() = frame;  // the same size every time, so this does not allocate
  watched_.publish();
}

// Only Z fades. Shrinking X and Y too would gather the light into a spot.
void Engine::fade(std::span<float> z) noexcept {
  const std::int64_t step = stopping_.load(std::memory_order_relaxed) ? -1 : 1;
  for (float& sample : z) {
    if (step > 0 && fade_position_ == fade_samples_) return;
    sample *= smoothstep(static_cast<float>(fade_position_) / static_cast<float>(fade_samples_));
    fade_position_ = std::max<std::int64_t>(fade_position_ + step, 0);
  }
}

}  // namespace animac
