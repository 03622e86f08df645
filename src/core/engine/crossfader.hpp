#pragma once

#include <optional>

#include "core/base/transition.hpp"
#include "core/control/control_command.hpp"

namespace animac {

// What has been done to the fader since the last frame.
struct FaderMove {
  std::optional<float> position;
  int ticks = 0;  // of an encoder

  void add(const ControlCommand& command) noexcept;
  bool is_empty() const noexcept { return !position && ticks == 0; }
};

// Says how far a transition has got, by the clock or by the fader. The fader works in either
// direction: from wherever it rests, its *home*, toward its farther end.
class Crossfader {
 public:
  // Ends a transition within a quarter of a second, to make way for another.
  enum class Hurry { no, to_nearer_end, back };

  // Once a frame. While it has nothing to bring in, its home goes with it.
  void move_fader(const FaderMove& move, bool has_piece) noexcept;
  void rest() noexcept;  // makes its home where it is
  float fader() const noexcept { return position_; }
  bool has_left_home() const noexcept;
  bool is_back_home() const noexcept;  // in a transition that it began

  void begin(const Transition& transition, bool is_by_hand) noexcept;
  // For each frame, from that first one. `step_s` is the length of the frame before.
  void advance(double step_s, Hurry hurry) noexcept;

  TransitionKind kind() const noexcept { return transition_.kind; }
  float progress() const noexcept { return static_cast<float>(progress_); }
  bool is_by_hand() const noexcept { return is_by_hand_; }

 private:
  float travel() const noexcept { return (position_ - home_) / (far_end_ - home_); }
  double step_by_hand(double step_s) const noexcept;

  float position_ = 0;
  float home_ = 0;
  float far_end_ = 1;
  bool has_moved_ = false;

  Transition transition_;
  double progress_ = 1;
  bool is_by_hand_ = false;
  bool is_new_ = false;
};

}  // namespace animac
