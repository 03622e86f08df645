#include "core/deck/transport.hpp"

#include <utility>

namespace animac {

void Transport::play() noexcept {
  if (!rolling_ && speed_ > 0 && position_ >= tape_.to - 1) locate(tape_.from);
  if (!rolling_ && speed_ < 0 && position_ <= tape_.from) locate(tape_.to);
  roll(true);
}

void Transport::roll(bool rolling) noexcept {
  if (std::exchange(rolling_, rolling) != rolling) ++jump_count_;
}

void Transport::locate(Flicks time) noexcept {
  position_ = std::max(std::min(time, tape_.to - 1), tape_.from);
  ++jump_count_;
}

void Transport::set_speed(double speed) noexcept {
  if (std::isnan(speed)) return;
  speed = std::copysign(std::clamp(std::abs(speed), slowest, fastest), speed);
  if (std::exchange(speed_, speed) * speed < 0) ++jump_count_;
}

void Transport::mark_loop_start(Flicks time) noexcept {
  loop_.from = std::max(std::min(time, tape_.to - 1), tape_.from);
  if (loop_.to <= loop_.from) loop_.to = tape_.to;
}

void Transport::mark_loop_end(Flicks time) noexcept {
  loop_.to = std::min(std::max(time, tape_.from + 1), tape_.to);
  if (loop_.from >= loop_.to) loop_.from = tape_.from;
}

void Transport::advance(Flicks time) noexcept {
  position_ = time;
  const TapeRange bounds = looping_ ? loop_ : tape_;
  if (speed_ > 0 ? time < bounds.to : time >= bounds.from) return;
  if (looping_) return locate(speed_ > 0 ? bounds.from : bounds.to - 1);
  locate(time);
  roll(false);
}

void Transport::archive(StateArchive& state) {
  if (!state.open("transport")) return;
  state.bounded(position_, tape_.from, tape_.to);
  state.bounded(loop_.from, tape_.from, std::max(tape_.to - 1, tape_.from));
  state.bounded(loop_.to, std::min(loop_.from + 1, tape_.to), tape_.to);
  double speed = speed_;
  state(speed, rolling_, looping_);
  if (state.restores()) set_speed(speed);
}

}  // namespace animac
