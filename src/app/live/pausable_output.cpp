#include "app/live/pausable_output.hpp"

namespace animac {
namespace {

constexpr Range refresh_limits = spec::rig_rows[param_id("clock.refresh")].limits;

std::size_t samples_per_frame(const OutputSetup& setup, double refresh_hz) {
  return static_cast<std::size_t>(setup.rate_hz * setup.slow / refresh_hz);
}

}  // namespace

PausableOutput::PausableOutput(RenderAhead& ahead, AudioSource& source, DriftResampler* monitor,
                               NoteClock* note_clock)
    : ahead_(ahead),
      processor_(ahead.processor()),
      source_(&source),
      monitor_(monitor),
      note_clock_(note_clock),
      width_(static_cast<std::size_t>(processor_.channels())),
      shortest_frame_(
          static_cast<std::int64_t>(samples_per_frame(processor_.setup(), refresh_limits.max)) - 1),
      buffer_((samples_per_frame(processor_.setup(), refresh_limits.min) + 2) * width_) {}

void PausableOutput::pause() noexcept {
  processor_.fade_out();
  Mode playing = Mode::playing;
  mode_.compare_exchange_strong(playing, Mode::fading);
}

void PausableOutput::resume(AudioSource& source) noexcept {
  source_ = &source;
  mode_ = Mode::playing;
}

void PausableOutput::process(std::span<float> out) noexcept ANIMAC_NONBLOCKING {
  while (!out.empty()) {
    const Mode mode = mode_;
    if (mode == Mode::playing) return play(out);
    if (mode == Mode::fading && !(ahead_.is_dark() && ahead_.is_level())) return play(out);
    out = out.subspan(mode == Mode::fading ? fade(out) : repeat(out));
  }
}

void PausableOutput::play(std::span<float> out) noexcept {
  if (note_clock_ != nullptr) {
    const std::size_t delay = processor_.has_voice() ? out.size() / width_ : 0;
    note_clock_->start_buffer(ahead_.horizon(), static_cast<std::int64_t>(delay),
                              processor_.setup().rate_hz, std::chrono::steady_clock::now());
  }
  source_->process(out);
}

// Once it is dark and has no lead, this waits for a frame's start. One that an edit of the tape
// has cut short would be little more than a spot.
std::size_t PausableOutput::fade(std::span<float> out) noexcept {
  const bool starts_frame = processor_.samples_left() == 0;
  processor_.begin_frame();
  const std::size_t left = static_cast<std::size_t>(processor_.samples_left()) * width_;
  if (!starts_frame || processor_.samples_left() < shortest_frame_) {
    source_->process(out.first(std::min(left, out.size())));
    return std::min(left, out.size());
  }
  frame_ = std::span(buffer_).first(std::min(left, buffer_.size()));
  source_->process(frame_);
  position_ = 0;
  mode_ = Mode::paused;
  return 0;
}

// The monitor is fed silence, since it would take a gap as a sign to add latency.
std::size_t PausableOutput::repeat(std::span<float> out) noexcept {
  const std::size_t count = std::min(out.size(), frame_.size() - position_);
  std::ranges::copy(frame_.subspan(position_, count), out.begin());
  position_ = (position_ + count) % frame_.size();
  for (std::size_t i = 0; monitor_ != nullptr && i < count; i += width_)
    monitor_->push(std::array<float, 2>{});
  return count;
}

}  // namespace animac
