#include "core/engine/crossfader.hpp"

#include <utility>

#include "core/base/maths.hpp"

namespace animac {
namespace {

constexpr float fader_tick = 1.0F / 127;

// As shares of the fader's travel. A worn one trembles by a tick, and may fall short of its end.
constexpr float leaving_travel = 1.5F * fader_tick;
constexpr float home_travel = 0.5F * fader_tick;
constexpr float whole_travel = 1 - leaving_travel;

constexpr double hurried_s = 0.5;  // for a whole transition
constexpr double quickest_by_hand_s = 0.15;
constexpr double slowest_by_hand_s = 8;  // so that the smoothing arrives
constexpr double fader_smooth_s = 0.04;

}  // namespace

void FaderMove::add(const ControlCommand& command) noexcept {
  constexpr int most_ticks = 1024;
  if (command.number != 0) {
    ticks = std::clamp(ticks + std::clamp(command.number, -most_ticks, most_ticks), -most_ticks,
                       most_ticks);
  } else if (command.amount >= 0 && command.amount <= 1) {
    *this = {command.amount};
  }
}

void Crossfader::rest() noexcept {
  home_ = position_;
  far_end_ = position_ < 0.5F ? 1 : 0;
}

void Crossfader::move_fader(const FaderMove& move, bool has_piece) noexcept {
  if (move.is_empty()) return;
  position_ =
      saturate(move.position.value_or(position_) + static_cast<float>(move.ticks) * fader_tick);
  // A fader that was left at the top says so only as it sets off.
  const bool was_at_top = !std::exchange(has_moved_, true) && position_ > 0.9F && position_ < 1;
  if (!has_piece || was_at_top) rest();
  if (travel() < 0) home_ = position_;
}

bool Crossfader::has_left_home() const noexcept { return travel() > leaving_travel; }

bool Crossfader::is_back_home() const noexcept { return is_by_hand_ && travel() < home_travel; }

void Crossfader::begin(const Transition& transition, bool is_by_hand) noexcept {
  transition_ = transition;
  progress_ = 0;
  is_by_hand_ = is_by_hand;
  is_new_ = true;
  if (!is_by_hand) rest();
}

double Crossfader::step_by_hand(double step_s) const noexcept {
  const double goal = travel() > whole_travel ? 1 : travel() < home_travel ? 0 : travel();
  const double gap = goal - progress_;
  const double step = std::clamp(std::abs(gap) * (1 - decay(step_s, fader_smooth_s)),
                                 step_s / slowest_by_hand_s, step_s / quickest_by_hand_s);
  return std::clamp(gap, -step, step);
}

void Crossfader::advance(double step_s, Hurry hurry) noexcept {
  constexpr double rounding = 1e-9;
  if (std::exchange(is_new_, false)) return;
  if (hurry != Hurry::no) {
    const double length_s = is_by_hand_ ? hurried_s : std::min(hurried_s, transition_.fade_s);
    progress_ += (hurry == Hurry::back || progress_ < 0.5 ? -step_s : step_s) / length_s;
  } else {
    progress_ += is_by_hand_ ? step_by_hand(step_s) : step_s / transition_.fade_s;
  }
  progress_ = progress_ < rounding ? 0 : progress_ > 1 - rounding ? 1 : progress_;
  if (progress() == 1) rest();
}

}  // namespace animac
