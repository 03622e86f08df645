#pragma once

#include <map>

#include "app/live/shared_processor.hpp"
#include "devices/osc/input.hpp"

namespace animac {

// Turns OSC messages into events. They can only set parameters and send commands. They write no
// file, unless the user has named a tape to record.
class OscDispatcher {
 public:
  // [stopped] `processor` must outlive this.
  explicit OscDispatcher(SharedProcessor& processor, bool may_record = false)
      : processor_(processor), events_(processor.add_sender()), may_record_(may_record) {}

  // [osc] Returns false if the message was not understood.
  bool receive(const OscMessage& message);

 private:
  std::optional<ControlCommand> command_in(const OscMessage& message) const;
  std::vector<Action> tape_actions(const OscMessage& message) const;
  std::vector<Action> fader_actions(std::string_view address, std::optional<double> position);
  std::vector<Action> pad_actions(std::string_view address, const OscMessage& message);
  std::vector<Action> actions_in(const OscMessage& message);
  const std::vector<ParamId>& params_at(std::string_view address);

  SharedProcessor& processor_;
  EventQueue& events_;
  bool may_record_;
  std::shared_ptr<ProgramInstance> instance_;
  std::map<std::string, std::vector<ParamId>, std::less<>>
      known_;  // address cache for that instance
};

}  // namespace animac
