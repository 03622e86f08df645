#pragma once

#include <array>
#include <functional>

#include "core/base/queue.hpp"
#include "core/deck/frame.hpp"

namespace animac {

// A quarter of a second of tape, ready to play.
struct Page {
  static constexpr Flicks length = flicks_per_s / 4;
  static constexpr std::int64_t holding(Flicks time) noexcept { return floor_div(time, length); }

  std::int64_t number = 0;
  std::vector<TapeFrame> frames;  // with the one before and the one after; never empty
  std::vector<float> sound;       // every audio track, at the tape's rate
  std::vector<float> stereo;      // at the engine's rate, with a sample to spare at each end
  std::int64_t stereo_first = 0;
};

// Brings pages from the disk thread to the audio thread, which may request any. Each page belongs
// to one thread at a time, so neither waits.
class PageCache {
 public:
  static constexpr std::size_t max_requested = 12;

  // [audio] The most urgent first. Any page not listed may be evicted.
  void request_pages(std::span<const std::int64_t> numbers) noexcept ANIMAC_NONBLOCKING;
  // [audio] Takes in the pages that have arrived. Invalidates earlier results of `find`.
  void collect() noexcept ANIMAC_NONBLOCKING;
  // [audio]
  const Page* find(std::int64_t number) const noexcept;

  // [disk] Fills every requested page.
  void serve(const std::function<void(Page&)>& fill);
  // [disk] Marks a page as changed on tape. False if the queue to the audio thread is full.
  bool invalidate(std::int64_t number) noexcept { return answers_.push({none, number}); }

 private:
  static constexpr std::size_t none = 16;

  enum class State { free, asked, ready, stale };
  struct Slot {
    State state = State::free;
    std::int64_t number = 0;
  };
  struct Message {
    std::size_t slot;
    std::int64_t number;
  };

  std::array<Slot, none> slots_;  // the audio thread's
  std::array<Page, none> pages_;
  Queue<Message> requests_{none};
  Queue<Message> answers_{1U << 15U};
};

}  // namespace animac
