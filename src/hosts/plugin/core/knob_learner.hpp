#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/program.hpp"

namespace animac {

// Listens for the knob that is to move a parameter.
class KnobLearner {
 public:
  // An empty target stops it.
  void listen_for(std::string target);
  const std::string& target() const noexcept { return target_; }

  void receive(const ControlInput& input);

  // Once a knob has moved enough to tell its kind: the map with that knob added, which ends the
  // listening.
  std::optional<std::string> added_to(const std::string& map, const Program& program);

 private:
  using Clock = std::chrono::steady_clock;

  std::string target_;
  std::vector<ControlInput> inputs_;
  Clock::time_point first_input_, last_input_;
};

}  // namespace animac
