#include "core/engine/pacer.hpp"

#include <limits>
#include <utility>

namespace animac {
namespace {

constexpr std::size_t ring_samples = 2 * Pacer::max_samples;
constexpr std::size_t longest_step = 128;
static_assert(max_lead_s * max_rate_hz <= Pacer::max_samples);

// Work that is not foreseen falls in the last callback, so the more there are, the more is allowed.
constexpr double margin_per_callback = 0.025;
constexpr double most_margin = 1.2;
// As multiples of the model. A chord may come after frames with no notes, and a new program's first
// frames find nothing in the caches.
constexpr double least_expected = 0.75;
constexpr double least_first_expected = 1;
constexpr double most_first_expected = 3;
constexpr double most_guessed_load = 0.25;  // of the callbacks' time, for a voice
// Of a frame's drawing: what notes may add within the same lead. `DetailLevels` keeps it low.
constexpr double note_share = 0.75;
// A step that has run over is taken to need this share of its time so far again.
constexpr double overrun_share = 0.4;

constexpr double frames_remembered = 1000;
constexpr double no_cost = -1;  // for a frame that has yet to be drawn

// As a multiple of the model. That of a voice is often twice too high, and must not make callbacks
// slow by itself.
double most_for_voice(double model_s, std::uint64_t samples_in_lead, double rate_hz) noexcept {
  return most_guessed_load * static_cast<double>(samples_in_lead) / rate_hz / model_s;
}

}  // namespace

// One dear frame may be the system's doing, but two in a row are not.
void Pacer::RecentCosts::add(double cost) noexcept {
  std::shift_right(costs_.begin(), costs_.end(), 1);
  costs_[0] = cost;
  auto ranked = costs_;
  std::ranges::sort(ranked);
  const auto known =
      std::span(ranked).subspan(static_cast<std::size_t>(std::ranges::count(ranked, no_cost)));
  median_ = std::max(ranked[ranked.size() / 2], 0.0);
  expected_ = std::max(known[known.size() * 3 / 4], std::min(costs_[0], costs_[1]));
  highest_median_ = std::max(median_, highest_median_ * (1 - 1 / frames_remembered));
}

// The guess counts as one frame, so that a few real ones outweigh it.
void Pacer::RecentCosts::reset(double cost) noexcept {
  costs_.fill(no_cost);
  costs_[0] = expected_ = cost;
  median_ = highest_median_ = 0;
}

Pacer::Pacer(Processor& processor, Clock clock, Step step)
    : processor_(processor),
      clock_(std::move(clock)),
      step_(std::move(step)),
      monitor_(2 * ring_samples),
      fiber_([this] { run_fiber(); }) {
  reset();
  processor_.set_pacing({Yield(*this), &monitor_});
}

Pacer::~Pacer() { processor_.set_pacing({}); }

void Pacer::settle() noexcept {
  if (!is_in_step_) return;
  due_ = std::numeric_limits<std::uint64_t>::max();
  horizon_ = 0;
  resume();
}

void Pacer::reset(std::span<const float> first) {
  settle();
  width_ = static_cast<std::size_t>(processor_.channels());
  ring_.resize(ring_samples * width_);
  std::ranges::copy(first, ring_.begin());
  read_ = 0;
  written_ = lit_until_ = first.size() / width_;
  is_dark_ = false;
  while (monitor_.waiting() > 0) monitor_.pop();
}

void Pacer::prime(std::size_t samples) noexcept {
  horizon_ = read_ + samples;
  follow_model(samples);
  run_to(horizon_);
}

void Pacer::fill(std::span<float> out, std::size_t lead) noexcept ANIMAC_NONBLOCKING {
  const std::size_t samples = out.size() / width_;
  if (samples == 0) return;
  due_ = read_ + samples;
  horizon_ = due_ + lead;
  follow_model(lead + samples);
  if (lead == 0 && !is_in_step_) {
    run_to(due_);
  } else if (is_in_step_ || written_ < horizon_) {
    deadline_s_ = clock_() + share_s(samples, lead);
    resume();
  }
  read(out.first(samples * width_));
  is_dark_.store(read_ > lit_until_, std::memory_order_relaxed);
}

// How the last program compared with the model may be the machine's doing, or that program's.
void Pacer::follow_model(std::size_t samples_in_lead) noexcept {
  const double model_s = processor_.workload().playing_s;
  if (std::exchange(model_s_, model_s) == model_s) return;
  double guess = std::clamp(drawing_.expected(), least_first_expected, most_first_expected);
  if (processor_.has_voice())
    guess = std::min(guess, most_for_voice(model_s, samples_in_lead, processor_.setup().rate_hz));
  drawing_.reset(guess);
}

// The time to allow for a frame and any new notes. A chord may come back after a rest.
double Pacer::frame_s(double callbacks) const noexcept {
  double least = least_expected;
  if (processor_.has_voice()) {
    least = std::min(least, most_for_voice(model_s_, horizon_ - read_, processor_.setup().rate_hz));
    least = std::max(least, (1 + note_share) * drawing_.highest_median());
  }
  const double cost = std::max(drawing_.expected(), least);
  return std::min(1 + margin_per_callback * callbacks, most_margin) * cost * model_s_;
}

// At the least, enough to draw a frame and any new notes within the lead. Once they are drawn, the
// same share clears the output that has had to wait.
double Pacer::share_s(std::size_t samples, std::size_t lead) const noexcept {
  const double in_lead = static_cast<double>(lead + samples) / static_cast<double>(samples);
  const double with_notes_s = frame_s(in_lead);
  const double drawing_s = processor_.has_voice() ? with_notes_s / (1 + note_share) : with_notes_s;
  double share = with_notes_s / in_lead;
  // The callback that needs the sample is the last that can work on it.
  const auto finish_by = [&](std::uint64_t sample, double work_s) {
    const std::uint64_t callbacks = sample < due_ ? 1 : 2 + (sample - due_) / samples;
    if (callbacks > 1) share = std::max(share, work_s / static_cast<double>(callbacks));
  };

  const std::uint64_t next_frame = written_ + static_cast<std::uint64_t>(processor_.samples_left());
  // A step that has taken much of a share is drawing too, for a note that has just begun.
  if (is_in_step_ && (step_draws_ || step_s_ > share / 2)) {
    const double whole_s = step_draws_ ? drawing_s : note_share * drawing_s;
    finish_by(written_, std::max(whole_s - step_s_, overrun_share * step_s_));
  } else if (next_frame < horizon_) {
    finish_by(next_frame, drawing_s);
  }
  return share + output_.expected() * static_cast<double>(samples);
}

void Pacer::run_to(std::uint64_t sample) noexcept {
  counted_s_ = clock_();
  while (written_ < sample) take_step();
}

void Pacer::run_fiber() noexcept {
  for (;;) {
    take_step();
    if (written_ >= horizon_ || (written_ >= due_ && counted_s_ >= deadline_s_)) suspend();
  }
}

void Pacer::yield() noexcept {
  if (Fiber::suspends_anywhere && is_in_fiber_ && written_ >= due_ && clock_() >= deadline_s_)
    suspend();
}

void Pacer::resume() noexcept {
  counted_s_ = clock_();
  is_in_fiber_ = true;
  fiber_.resume();
  is_in_fiber_ = false;
}

void Pacer::suspend() noexcept {
  count_time();
  fiber_.suspend();
}

void Pacer::count_time() noexcept {
  const double now_s = clock_();
  step_s_ += now_s - std::exchange(counted_s_, now_s);
}

// A frame's first sample is a step by itself. It takes in the drawings that voices make for it.
void Pacer::take_step() noexcept {
  const auto left = static_cast<std::size_t>(processor_.samples_left());
  const std::size_t at = written_ % ring_samples;
  const std::size_t most =
      std::min({std::clamp<std::size_t>(left, 1, longest_step),
                static_cast<std::size_t>(horizon_ - written_), ring_samples - at});
  step_draws_ = left == 0;
  step_s_ = 0;
  is_in_step_ = true;
  const std::size_t samples = step_(std::span(ring_).subspan(at * width_, most * width_));
  is_in_step_ = false;
  written_ += samples;
  if (!processor_.is_dark()) lit_until_ = written_;
  count_time();
  learn(samples);
}

void Pacer::learn(std::size_t samples) noexcept {
  if (!step_draws_) {
    output_s_ += step_s_;
    output_samples_ += samples;
    return;
  }
  drawing_.add(step_s_ / processor_.workload().playing_s);
  if (output_samples_ > 0) output_.add(output_s_ / static_cast<double>(output_samples_));
  output_s_ = 0;
  output_samples_ = 0;
}

void Pacer::read(std::span<float> out) noexcept {
  const std::size_t samples = out.size() / width_;
  const std::span<const float> to_end = std::span(ring_).subspan(read_ % ring_samples * width_);
  const std::size_t first_part = std::min(out.size(), to_end.size());
  std::copy_n(to_end.begin(), first_part, out.begin());
  std::copy_n(ring_.begin(), out.size() - first_part, out.subspan(first_part).begin());
  read_ += samples;

  DriftResampler* const loudspeakers = processor_.ports().monitor_output;
  for (std::size_t left = 2 * samples; loudspeakers != nullptr && left > 0;) {
    std::array<float, 256> stereo{};
    const std::span<float> part = std::span(stereo).first(std::min(left, stereo.size()));
    loudspeakers->push(part.first(monitor_.pop(part)));
    left -= part.size();
  }
}

}  // namespace animac
