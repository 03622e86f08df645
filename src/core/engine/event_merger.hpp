#pragma once

#include <deque>
#include <limits>

#include "core/control/event.hpp"

namespace animac {

// A queue for each thread that sends events, read back as one in order of time. Reading is bounded,
// so that a sender which never pauses cannot hold the beam up.
class EventMerger {
 public:
  // [stopped] It lives as long as the merger.
  EventQueue& add_sender(std::size_t least_events) {
    // Over half a second of the densest flood that USB MIDI can carry; the longest frame is 83 ms.
    constexpr std::size_t usual_events = 16384;
    EventQueue& queue = senders_.emplace_back(std::max(usual_events, least_events)).queue;
    capacity_ += queue.capacity();
    return queue;
  }

  // [audio] Tells `deliver` whether each has been previewed.
  template <class Deliver>
  void take_until(std::int64_t sample, const Deliver& deliver) noexcept {
    for (std::size_t left = capacity_; left > 0; --left) {
      const auto [sender, event] = earliest(false);
      if (event == nullptr || event->sample > sample) return;
      deliver(*event, sender->previewed > 0);
      sender->previewed -= sender->previewed > 0 ? 1 : 0;
      sender->queue.pop();
    }
  }

  // [audio] Shows each event once, and leaves it to be taken. Returns the sample of the next.
  template <class Show>
  std::int64_t preview_until(std::int64_t sample, const Show& show) noexcept {
    for (std::size_t left = capacity_; left > 0; --left) {
      const auto [sender, event] = earliest(true);
      if (event == nullptr) return std::numeric_limits<std::int64_t>::max();
      if (event->sample > sample) return event->sample;
      show(*event);
      ++sender->previewed;
    }
    return sample + 1;
  }

 private:
  struct Sender {
    explicit Sender(std::size_t capacity) : queue(capacity) {}

    EventQueue queue;
    std::size_t previewed = 0;
  };

  struct Next {
    Sender* sender = nullptr;
    const Event* event = nullptr;
  };

  Next earliest(bool skips_previewed) noexcept {
    Next next;
    for (Sender& sender : senders_) {
      const Event* event = sender.queue.peek(skips_previewed ? sender.previewed : 0);
      if (event != nullptr && (next.event == nullptr || event->sample < next.event->sample))
        next = {&sender, event};
    }
    return next;
  }

  std::deque<Sender> senders_;
  std::size_t capacity_ = 0;
};

}  // namespace animac
