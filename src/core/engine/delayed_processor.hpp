#pragma once

#include <optional>

#include "core/engine/pacer.hpp"

namespace animac {

// A processor for a host that brings input, events and a transport with each block. The lead is
// fixed, and is a latency: the samples are the processor's own, that much later. Functions are as
// the processor's, unless marked.
class DelayedProcessor {
 public:
  // [stopped] As a Pacer's. `before_frame` is told each frame's first sample, as `now` counts them,
  // before the frame is latched.
  DelayedProcessor(Processor& processor, std::size_t lead, Pacer::Clock clock,
                   std::function<void(std::int64_t)> before_frame = {});
  void settle() noexcept { pacer_.settle(); }

  // [any]
  std::size_t latency() const noexcept { return lead_; }
  // [any] The next sample to be brought.
  std::int64_t now() const noexcept { return now_.load(std::memory_order_relaxed); }
  bool is_dark() const noexcept { return pacer_.is_dark(); }

  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING;
  void process_planar(const ProcessContext& context) noexcept ANIMAC_NONBLOCKING;
  void locate(double time_s, bool ends_tails) noexcept { leap_ = {time_s, ends_tails}; }
  bool schedule(Event event) noexcept ANIMAC_NONBLOCKING;

 private:
  struct Leap {
    double time_s;
    bool ends_tails;
  };
  // Some samples of a host's block, which the processor has yet to reach.
  struct Part {
    std::size_t first = 0, end = 0;
    std::optional<HostTransport> transport;  // at the block's start
    std::optional<Leap> leap;
  };

  std::size_t bring(const ProcessContext& context, std::size_t first) noexcept;
  std::size_t step(std::span<float> out) noexcept;

  Processor& processor_;
  const std::size_t lead_;
  const std::size_t width_;
  const std::function<void(std::int64_t)> before_frame_;
  std::atomic<std::int64_t> now_;
  std::optional<Leap> leap_;  // for the next part
  Queue<Part> parts_;
  Part part_;                               // what is left of the one that the processor is in
  std::vector<std::vector<float>> inputs_;  // a ring for each
  std::vector<float> interleaved_;
  Pacer pacer_;
};

}  // namespace animac
