#pragma once

#include <deque>

#include "core/control/event.hpp"

namespace animac {

// A queue for each thread that sends events, read back as one in order of time.
class EventMerger {
 public:
  // [stopped] It lives as long as the merger.
  EventQueue& add_sender(std::size_t least_events) {
    // Over half a second of the densest flood that USB MIDI can carry; the longest frame is 83 ms.
    constexpr std::size_t usual_events = 16384;
    EventQueue& sender = senders_.emplace_back(std::max(usual_events, least_events));
    capacity_ += sender.capacity();
    return sender;
  }

  // [audio] Bounded, so that a sender which never pauses cannot hold the beam up.
  template <class Deliver>
  void take_until(std::int64_t sample, const Deliver& deliver) noexcept {
    for (std::size_t left = capacity_; left > 0; --left) {
      EventQueue* earliest = nullptr;
      std::int64_t before = sample + 1;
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

 private:
  std::deque<EventQueue> senders_;
  std::size_t capacity_ = 0;
};

}  // namespace animac
