#pragma once

#include "core/control/event.hpp"

namespace animac {

// One thread's way to the engine, with a copy of all that it takes for whoever follows the hands.
class EventSender {
 public:
  // Both outlive it. `copies` may be null.
  EventSender(EventQueue& engine, EventQueue* copies) noexcept
      : engine_(&engine), copies_(copies) {}

  // All of them or, if they do not fit, none.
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
