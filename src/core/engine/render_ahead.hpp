#pragma once

#include <limits>
#include <optional>

#include "core/engine/pacer.hpp"

namespace animac {

// A processor for a live stream, with the lead that its programs and the stream's buffers need. The
// lead adds no samples and its changes leave no gap: it only makes live events show later.
class RenderAhead final : public AudioSource {
 public:
  // [stopped] As a Pacer's.
  RenderAhead(Processor& processor, Pacer::Clock clock);
  void settle() noexcept { pacer_.settle(); }
  // [stopped] After the processor has been restarted or prepared.
  void reset();
  // [stopped] Just before the stream starts: runs ahead, so that its first callback has a lead too.
  void prime() noexcept;

  Processor& processor() noexcept { return processor_; }  // [any]

  // [any] In place of the model's, up to `max_lead_s`.
  void set_lead(std::optional<double> lead_s) noexcept { set_lead_s_ = lead_s.value_or(-1); }
  // [any] The lead that it has, or is on its way to.
  double lead_s() const noexcept { return lead_s_; }

  // [any] The next sample to go out: the time to give a live event. The processor's own is ahead by
  // an amount that changes with every callback.
  std::int64_t now() const noexcept { return std::min(processor_.now(), now_.load()); }
  // [audio] No sample from here on has been computed, so a note can still be given its time.
  std::int64_t horizon() const noexcept {
    return std::max(now() + static_cast<std::int64_t>(lead_), processor_.now());
  }

  // Once the processor is dark, it gives up its lead.
  bool is_dark() const noexcept { return pacer_.is_dark(); }    // [any]
  bool is_level() const noexcept { return pacer_.is_level(); }  // [audio]

  int channels() const noexcept override { return processor_.channels(); }
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override;

 private:
  double needed_lead(const Workload& work, double samples) noexcept;
  void adjust_lead(double samples) noexcept;

  Processor& processor_;
  Pacer pacer_;
  std::atomic<std::int64_t> now_{0};
  std::atomic<double> set_lead_s_{-1};
  std::atomic<double> lead_s_{0};

  // The audio thread's.
  double model_s_ = 0;
  double measured_s_ = 0;  // the highest typical cost of late, for that model
  double coming_s_ = 0;    // as of the last callback
  // In samples.
  double buffer_ = 0;  // the longest of late
  double lead_ = 0;
  double may_gain_ = 0;  // without emptying a live input's reserve
};

}  // namespace animac
