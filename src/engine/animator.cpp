#include "engine/animator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostic.hpp"

namespace animac {

Animator::Animator(const Act& act)
    : rig_(act.rig), desk_(act.rig, act.controls), oscillators_(rig_.params(), act.oscillators) {
  frame_.values = rig_.rest();
}

void Animator::advance() noexcept ANIMAC_NONBLOCKING {
  const double step_s = frame_.end_s - frame_.start_s;
  ++frame_.number;
  frame_.start_s = frame_.end_s;

  Values& values = frame_.values;
  std::ranges::copy(rig_.rest(), values.begin());
  desk_.apply(values, step_s);
  oscillators_.add_to(values, frame_.start_s);
  for (ParamId id = 0; id < values.size(); ++id) {
    if (values[id] != rig_.rest()[id]) values[id] = rig_.params().spec(id).admit(values[id]);
  }

  if (const double refresh_hz = values[param_id("clock.refresh")]; refresh_hz != beat_.refresh_hz) {
    beat_ = {frame_.number, frame_.start_s, refresh_hz};
  }
  frame_.end_s = beat_.start_s(frame_.number + 1);
}

void Animator::seek(double time_s) {
  if (!(time_s >= 0 && time_s <= max_time_s)) {
    throw UsageError(fmt::format("cannot go to {} s", time_s),
                     fmt::format("give a time from 0 to {:.0f} seconds", max_time_s));
  }
  // A time that is typed as a frame's start may have been rounded to just before it.
  time_s += 1e-9;
  if (frame_.number < 0) advance();
  if (desk_.untouched() && !oscillators_.bends_time()) {
    const auto leap = static_cast<std::int64_t>((time_s - frame_.end_s) * beat_.refresh_hz) - 1;
    if (leap > 0) {
      frame_.number += leap;
      frame_.start_s = beat_.start_s(frame_.number);
      frame_.end_s = beat_.start_s(frame_.number + 1);
    }
  }
  while (frame_.end_s <= time_s) advance();
}

Frame frame_at(const Act& act, double time_s) {
  Animator animator(act);
  animator.seek(time_s);
  return animator.frame();
}

}  // namespace animac
