#pragma once

#include <functional>
#include <map>

#include "app/harness/fit_moves.hpp"
#include "core/engine/program.hpp"

namespace animac {

// Asks the wearer for one move after another, and finds which sensor follows each, in which
// direction and how far. It needs no key presses, since both hands are busy: a pose counts once it
// is held.
class HarnessFitter {
 public:
  struct Knob {
    int channel, number;
    auto operator<=>(const Knob&) const = default;
  };

  HarnessFitter(std::vector<FitMove> moves, std::function<void(const std::string&)> say);

  void receive(Knob knob, int position, double time_s);
  void service(double time_s);
  // Waits for the sensors to come back, and then restarts the move.
  void on_link_lost() noexcept { step_ = Step::wait; }

  bool is_done() const noexcept { return next_ == moves_.size(); }
  std::size_t found() const noexcept { return joints_.size(); }

  // A map for that program. It also silences the oscillators that move the fitted joints.
  std::string map_text(const Program& program) const;

 private:
  enum class Step { wait, stand, pose, come_back };
  struct Sensor {
    int position, anchor;  // now, and at its last real movement
    int straight;
    bool is_taken = false;
  };
  struct Joint {
    FitMove move;
    Knob knob;
    int straight, posed;
  };

  void ask_to_stand();
  void ask(double time_s);
  void evaluate_pose(double time_s);

  std::vector<FitMove> moves_;
  std::function<void(const std::string&)> say_;
  std::map<Knob, Sensor> sensors_;
  std::vector<Joint> joints_;
  std::size_t next_ = 0;
  Step step_ = Step::stand;
  double asked_s_ = 0, last_move_s_ = 0;
};

}  // namespace animac
