#pragma once

#include <map>

#include "devices/osc/input.hpp"
#include "core/engine/engine.hpp"
#include "app/live/input/event_sender.hpp"

namespace animac {

// Turns OSC messages into events. All that they can do is set values and give orders. They write no
// file, unless the user has named a tape to record.
class OscDesk {
 public:
  // [stopped] `engine` outlives it, and so does any queue for copies of its events.
  explicit OscDesk(Engine& engine, bool may_record = false, EventQueue* copies = nullptr)
      : engine_(engine), events_(engine.add_sender(), copies), may_record_(may_record) {}

  // [osc] False if the message meant nothing here.
  bool hear(const OscMessage& message);

 private:
  std::optional<Order> order_in(const OscMessage& message) const;
  std::vector<Action> tape_actions(const OscMessage& message) const;
  const std::vector<ParamId>& values_at(std::string_view address);

  Engine& engine_;
  Sender events_;
  bool may_record_;
  std::shared_ptr<Cast> cast_;
  std::map<std::string, std::vector<ParamId>, std::less<>> known_;  // addresses, for that cast
};

}  // namespace animac
