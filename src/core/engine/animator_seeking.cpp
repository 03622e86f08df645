// How the animator comes to another time: by a seek, a leap or a saved state.

#include <fmt/format.h>

#include <algorithm>

#include "core/base/diagnostic.hpp"
#include "core/engine/animator.hpp"

namespace animac {

void Animator::cue(double time_s) noexcept {
  if (!tape_) return;
  frame_.start_s = frame_.end_s = time_s - tape_->cue();
  tempo_.locate(frame_.start_s, tape_->time_s() * rig_.rest()[param_id("tempo.bpm")] / 60);
}

// What a tape gives needs no frames before it, but what is played over it may.
bool Animator::needs_preroll() const noexcept {
  if (ports_.preroll == nullptr || !ports_.while_seeking || !has_show_tape()) return false;
  const DeckSetup& deck = ports_.deck->setup();
  const auto is_pose = [this](ParamId id) { return rig_.params().spec(id).is_pose(); };
  if (program_.armed.empty() && !deck.touch && std::ranges::none_of(program_.pinned, is_pose))
    return false;
  // Live, a glide or an envelope has settled before anyone can tell, and is not worth the wait.
  const bool is_fed = !deck.live && (ports_.sequence != nullptr || !program_.followers.empty());
  return is_fed || motion_stack_.is_stateful() || oscillators_.affects_timing();
}

// Another animator plays the tape up to the cued frame, and this one goes on from there.
void Animator::preroll() {
  Animator earlier(program_, {.sequence = ports_.sequence, .deck = ports_.preroll});
  const Frame& last = earlier.frame_;
  constexpr double slack_s = 1e-6;
  ports_.while_seeking();
  earlier.cue(to_seconds(ports_.preroll->setup().start));
  while (tape_ && last.end_s < tape_->time_s() - slack_s) {
    ports_.while_seeking();
    earlier.advance();
  }
  if (last.end_s == last.start_s || !tape_ || !earlier.tape_) return;

  const StateMigration migration(program_, program_, ProgramChangeKind::edit);
  tape_->continue_from(*earlier.tape_, migration);
  inherit_motion(earlier, migration);
  if (std::abs(last.end_s - frame_.end_s) > slack_s) {  // by a count-in, or another speed
    frame_.start_s = frame_.end_s - (last.end_s - last.start_s);
    return;
  }
  frame_.number = last.number;
  frame_.start_s = last.start_s;
  frame_.end_s = last.end_s;
  refresh_clock_ = earlier.refresh_clock_;
  tempo_ = earlier.tempo_;
}

void Animator::seek(double time_s) {
  if (!(time_s >= 0 && time_s <= max_time_s)) {
    throw UsageError(fmt::format("cannot go to {} s", time_s),
                     fmt::format("give a time from 0 to {:.0f} seconds", max_time_s));
  }
  if (tape_) {
    if (has_own_tape() && ports_.sound != nullptr) ports_.sound->skip_to(time_s);
    cue(time_s);
    if (needs_preroll()) preroll();
    return advance();
  }
  time_s += frame_rounding_s;
  if (frame_.number < 0) advance();
  const bool fed = ports_.sequence != nullptr || ports_.sound != nullptr || own_sound() != nullptr;
  if (!fed && control_engine_.untouched() && !oscillators_.affects_timing() &&
      !motion_stack_.is_stateful() && !frame_.has_voice) {
    const double leap_s = time_s - frame_.end_s - echo_history_.needed_s();
    const auto skipped = static_cast<std::int64_t>(leap_s * refresh_clock_.refresh_hz) - 1;
    if (skipped > 0) {
      frame_.number += skipped;
      frame_.start_s = refresh_clock_.start_s(frame_.number);
      frame_.end_s = refresh_clock_.start_s(frame_.number + 1);
    }
  }
  while (frame_.end_s <= time_s) {
    if (ports_.while_seeking) ports_.while_seeking();
    if (ports_.sound != nullptr) ports_.sound->prefetch();
    if (own_sound() != nullptr) own_sound()->prefetch();
    advance();
  }
}

void Animator::locate(double time_s) noexcept ANIMAC_NONBLOCKING {
  refresh_clock_ = {0, 0, frame_.values[param_id("clock.refresh")]};
  const auto number =
      static_cast<std::int64_t>((time_s + frame_rounding_s) * refresh_clock_.refresh_hz);
  frame_.number = number - 1;
  frame_.start_s = frame_.end_s = refresh_clock_.start_s(number);
}

// A show's tape sets the time itself, so with one the clock is saved but not restored.
void Animator::archive_timeline(StateArchive& state) {
  if (!(has_show_tape() && state.restores()) && state.open("clock")) {
    state(frame_.end_s, frame_.start_s, refresh_clock_.since_s, refresh_clock_.refresh_hz);
    state.bounded(frame_.number, -1, std::int64_t{1} << 40);
    state.bounded(refresh_clock_.since_frame, 0, std::int64_t{1} << 40);
    if (state.restores()) repair_clock();
  }
  if ((origin_s_ != 0 || state.visits_all()) && state.open("piece")) state(origin_s_);
  if (state.restores() && !(origin_s_ > 0 && origin_s_ <= max_time_s)) origin_s_ = 0;
  tempo_.archive(state);
  oscillators_.archive(state);
  followers_.archive(state);
  motion_stack_.archive(state);
  if (!tape_ || !has_show_tape()) return;
  // An instance is measured on the control thread, while the audio thread has the deck.
  Transport stand_in({}, 0);
  (state.measures() ? stand_in : ports_.deck->transport()).archive(state);
  tape_->mixer().archive(state);
}

// Every buffer is sized for the longest frame, so a damaged clock must not make a longer one.
void Animator::repair_clock() noexcept {
  const double longest_s = 1 / double{rig_.params().spec(param_id("clock.refresh")).limits.min};
  frame_.end_s = std::clamp(frame_.end_s, 0.0, max_time_s);
  frame_.start_s =
      std::clamp(frame_.start_s, frame_.end_s - longest_s - frame_rounding_s, frame_.end_s);
  const bool is_valid =
      refresh_clock_.refresh_hz > 0 && std::abs(refresh_clock_.since_s) <= max_time_s &&
      std::abs(refresh_clock_.start_s(frame_.number + 1) - frame_.end_s) < frame_rounding_s;
  if (!is_valid) refresh_clock_ = {};
}

Frame frame_at(const Program& program, double time_s, const EnginePorts& ports) {
  Animator animator(program, ports);
  animator.seek(time_s);
  return animator.frame();
}

}  // namespace animac
