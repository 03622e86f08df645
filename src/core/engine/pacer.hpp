#pragma once

#include <array>
#include <atomic>
#include <functional>

#include "core/engine/fiber.hpp"
#include "core/engine/processor.hpp"

namespace animac {

// Evens out a processor's load. It runs the processor in a fiber, ahead of the output, for a share
// of each callback's time. A callback is always filled, so the clock decides only when the work is
// done, and never a sample. Functions are [audio] unless marked.
class Pacer final : public Yield::Scheduler {
 public:
  static constexpr std::size_t max_samples = 4096;  // in a callback, and in a lead

  // In seconds. It is read every few microseconds.
  using Clock = std::function<double()>;
  // Has the processor compute as many interleaved samples as fit, or fewer, and gives the number.
  using Step = std::function<std::size_t(std::span<float>)>;

  // [stopped] `processor` outlives it. A frame yields to the pacer that it began with. So
  // before this goes, settle it and prepare or restart the processor, or else never use that again.
  Pacer(Processor& processor, Clock clock, Step step);
  ~Pacer();

  // [stopped] Finishes any frame that is half drawn. Call it before any of the processor's
  // [stopped] functions, and before its ports go.
  void settle() noexcept;
  // [stopped] Drops what has not gone out, and takes up the processor's setup. `first` goes out
  // before any of its samples.
  void reset(std::span<const float> first = {});
  // [stopped] After that: computes this many samples at once, to go out later.
  void prime(std::size_t samples) noexcept;

  // The processor is run up to `lead` samples beyond these, and never further.
  void fill(std::span<float> out, std::size_t lead) noexcept ANIMAC_NONBLOCKING;

  // What drawing a frame has taken of late.
  double typical_cost_s() const noexcept { return drawing_.median() * model_s_; }
  // Whether all that the processor has begun has gone out.
  bool is_level() const noexcept { return !is_in_step_ && written_ == read_; }
  // [any] As the processor's, but of what has gone out.
  bool is_dark() const noexcept { return is_dark_ && processor_.is_dark(); }

  void yield() noexcept override;

 private:
  class RecentCosts {
   public:
    void add(double cost) noexcept;
    void reset(double cost) noexcept;
    double median() const noexcept { return median_; }
    double expected() const noexcept { return expected_; }
    double highest_median() const noexcept { return highest_median_; }  // it slowly forgets

   private:
    std::array<double, 16> costs_{};  // the newest first
    double median_ = 0, expected_ = 0, highest_median_ = 0;
  };

  void follow_model(std::size_t samples_in_lead) noexcept;
  double frame_s(double callbacks) const noexcept;
  double share_s(std::size_t samples, std::size_t lead) const noexcept;
  void run_to(std::uint64_t sample) noexcept;
  void run_fiber() noexcept;
  void resume() noexcept;
  void suspend() noexcept;
  void take_step() noexcept;
  void count_time() noexcept;
  void learn(std::size_t samples) noexcept;
  void read(std::span<float> out) noexcept;

  Processor& processor_;
  const Clock clock_;
  const Step step_;
  std::size_t width_ = 0;
  std::vector<float> ring_;
  Queue<float> monitor_;  // the loudspeakers' samples, which wait as long as the others

  // Samples, counted from `reset`.
  std::uint64_t read_ = 0;
  std::uint64_t written_ = 0;
  std::uint64_t due_ = 0;      // this callback needs them up to here,
  std::uint64_t horizon_ = 0;  // and may go on to here
  std::uint64_t lit_until_ = 0;
  std::atomic<bool> is_dark_{false};

  bool is_in_fiber_ = false;
  bool is_in_step_ = false;
  bool step_draws_ = false;  // it begins a frame
  double step_s_ = 0;        // spent on it so far
  double counted_s_ = 0;     // the clock, as of that
  double deadline_s_ = 0;

  double model_s_ = 0;
  RecentCosts drawing_;  // as multiples of the model
  RecentCosts output_;   // in seconds a sample
  double output_s_ = 0;  // since the last frame was drawn
  std::size_t output_samples_ = 0;

  Fiber fiber_;
};

}  // namespace animac
