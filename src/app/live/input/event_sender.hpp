#pragma once

#include "core/control/event.hpp"

namespace animac {

// Sends one thread's events to the engine, and copies those accepted to the state tracker.
class EventSender {
 public:
  // Both must outlive this. `copies` may be null.
  EventSender(EventQueue& engine, EventQueue* copies) noexcept
      : engine_(&engine), copies_(copies) {}

  // Pushes all the events or, if they do not fit, none.
  bool push(std::span<const Event> events) const noexcept ANIMAC_NONBLOCKING {
    if (!engine_->push(events)) return false;
    if (copies_ != nullptr) copies_->push(events);
    return true;
  }
  bool push(const Event& event) const noexcept ANIMAC_NONBLOCKING { return push({&event, 1}); }

 private:
  EventQueue* engine_;
  EventQueue* copies_;
};

}  // namespace animac
