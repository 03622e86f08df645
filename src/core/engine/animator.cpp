#include "core/engine/animator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/diagnostic.hpp"
#include "core/engine/program_lanes.hpp"
#include "core/engine/sidechain.hpp"
#include "core/deck/tape_audio_player.hpp"

namespace animac {
namespace {

constexpr ParamId bpm = param_id("tempo.bpm");
constexpr double rounding_s = 1e-9;  // a time meant as a frame's start may have come out beside it

}  // namespace

Animator::Animator(const Act& act, const Feeds& feeds, std::uint32_t edition)
    : act_(act),
      rig_(act.rig),
      feeds_(feeds),
      desk_(rig_, act.controls, act.scenes, {feeds.notices, edition}),
      tempo_(rig_.rest()[bpm]),
      followers_(rig_.params(), act.followers),
      oscillators_(rig_.params(), act.oscillators),
      self_moving_(moved_by_itself(act)),
      mover_(rig_, act.moves, self_moving_),
      mailbox_{feeds.notices, edition},
      has_keys_(!act.moves.keys.empty()) {
  frame_.values = hands_ = rig_.rest();
  frame_.armed.resize(rig_.bones().size());
  if (feeds.deck != nullptr) tape_.emplace(act, feeds, edition);
}

void Animator::receive(const Action& action, double time_s) noexcept ANIMAC_NONBLOCKING {
  if (const auto* arm = std::get_if<Arm>(&action); arm != nullptr && tape_)
    tape_->head().arm(arm->id, arm->on);
  desk_.strips().guarded = feeds_.deck != nullptr && feeds_.deck->setup().live;
  desk_.receive(action, time_s);
  keep_time();
}

void Animator::keep_time() noexcept {
  for (const auto& [order, time_s] : desk_.transport()) {
    if (order.verb == Verb::tap) tempo_.resume(time_s);
    if (order.verb == Verb::tap || order.verb == Verb::clock)
      tempo_.pulse(time_s, std::max(order.number, 1));
    if (order.verb == Verb::start || order.verb == Verb::locate)
      tempo_.locate(time_s, order.amount);
    if (order.verb == Verb::start || order.verb == Verb::resume) tempo_.resume(time_s);
    if (order.verb == Verb::stop) tempo_.stop(time_s);
    if (order.verb == Verb::record && feeds_.record != nullptr)
      feeds_.record->turn(order.switches(feeds_.record->is_on()));
    if (order.verb >= Verb::key && order.verb <= Verb::key_seek) work_keys(order);
    if (tape_) tape_->obey(order, time_s, frame_, desk_.cursor().bone);
  }
  desk_.transport().clear();
}

// Whoever writes a key into the rig then takes the hands off, and moves on.
void Animator::work_keys(const Order& order) noexcept {
  constexpr ParamId run = param_id("keys.run");
  constexpr ParamId at = param_id("keys.at");
  Strips& strips = desk_.strips();
  const bool ran = strips.total(run) >= 0.5;
  double time = ran && has_keys_ ? mover_.key_time() : strips.total(at);
  const double step = strips.total(param_id("keys.step"));
  if (order.verb == Verb::key_seek && std::isfinite(order.amount)) time = order.amount;
  if (order.verb == Verb::keys_on) time += step;
  if (order.verb == Verb::keys_back) time = std::max(time - step, 0.0);

  const bool runs = order.verb == Verb::run_keys ? order.switches(ran)
                                                 : order.verb == Verb::key && ran && has_keys_;
  strips.glide(run, runs ? 1 : 0, 0);
  if (!runs) strips.glide(at, time, 0);
  if (order.verb != Verb::key || !mailbox_.has_room(strips.touched().size() + 1)) return;
  for (const ParamId id : strips.touched()) {
    const ParamSpec& row = strips.spec(id);
    const auto value =
        static_cast<float>(std::clamp<double>(strips.total(id), row.limits.min, row.limits.max));
    if (row.is_pose() && !strips.is_released(id))
      mailbox_.post(Setting{id, row.kind == Kind::choice ? row.admit(value) : value});
  }
  mailbox_.post(
      Order{.verb = Verb::key, .other = runs ? 1 : -1, .amount = static_cast<float>(time)});
}

// A file has no knob that could be out of place, and no count-in or latency.
void Animator::take_cues() noexcept {
  if (feeds_.score == nullptr) return;
  const double late_s = feeds_.deck != nullptr ? to_seconds(feeds_.deck->delay()) : 0;
  const std::vector<Cue>& cues = feeds_.score->cues;
  desk_.strips().guarded = false;
  for (; next_cue_ < cues.size() && cues[next_cue_].time_s + late_s <= frame_.start_s + rounding_s;
       ++next_cue_) {
    desk_.receive(cues[next_cue_].message, cues[next_cue_].time_s + late_s);
    keep_time();
  }
}

void Animator::listen(double step_s) noexcept {
  const auto hear = [this](const SoundBlock& block) {
    followers_.hear(block);
    desk_.hear(block);
    keep_time();
    if (feeds_.ear != nullptr && feeds_.ear->hear(block)) return;
    if (feeds_.record != nullptr) feeds_.record->hear(block);
  };
  if (feeds_.sound != nullptr) return feeds_.sound->hear_until(frame_.start_s, hear);
  if (tape_) hear_tape(*feeds_.deck, tape_->heard(), frame_.start_s - step_s, hear);
}

void Animator::take_place_of(Animator& old, const Legacy& legacy) noexcept ANIMAC_NONBLOCKING {
  frame_.number = old.frame_.number;
  frame_.start_s = old.frame_.start_s;
  frame_.end_s = old.frame_.end_s;
  pace_ = old.pace_;
  tempo_ = old.tempo_;
  if (tape_ && old.tape_) tape_->inherit(*old.tape_, legacy);
  inherit_motion(old, legacy);
}

void Animator::inherit_motion(Animator& old, const Legacy& legacy) noexcept {
  next_cue_ = old.next_cue_;
  desk_.take_place_of(old.desk_, legacy.change == Change::edit);
  for (ParamId id = 0; id < legacy.new_ids.size(); ++id) {
    if (const auto heir = legacy.new_ids[id]) desk_.strips().inherit(*heir, old.desk_.strips(), id);
  }
  for (const auto& [heir, i] : legacy.controls)
    desk_.patch().wire(heir).inherit(old.desk_.patch().wire(i));
  for (const auto& [heir, i] : legacy.oscillators) oscillators_.inherit(heir, old.oscillators_, i);
  for (const auto& [heir, i] : legacy.followers) followers_.inherit(heir, old.followers_, i);
  mover_.inherit(old.mover_, legacy.new_ids, legacy.change == Change::edit);
}

void Animator::advance() noexcept ANIMAC_NONBLOCKING {
  const double step_s = frame_.end_s - frame_.start_s;
  ++frame_.number;
  frame_.start_s = frame_.end_s;

  take_cues();
  const std::optional<Tile> tile = tape_ ? tape_->turn(frame_.start_s) : std::nullopt;
  listen(step_s);
  latch(step_s);
  end_frame(tile);

  if (tape_) tape_->finish(frame_, desk_);
  frame_.recording = feeds_.record != nullptr && feeds_.record->is_on();
  desk_.light(Verb::record, frame_.recording);
}

// With a tape the oscillators go by its time, so that each pass finds them in the same place.
void Animator::latch(double step_s) noexcept {
  Values& values = frame_.values;
  const double time_s = tape_ && !feeds_.deck->setup().wired ? tape_->time_s() : frame_.start_s;
  if (tape_ && tape_->has_leapt()) tempo_.locate(frame_.start_s, time_s * frame_.bar.bpm / 60);
  // A pass that begins part of the way in finds the glides from before it over.
  const double glide_s = tape_ && step_s == 0 ? std::max(frame_.start_s, 0.0) : step_s;

  std::ranges::copy(rig_.rest(), values.begin());
  // Physics keeps the tape's pace, so that a pass at half speed is right at full speed.
  const double speed = tape_ ? std::abs(feeds_.deck->heard().speed) : 0;
  const double moved_s = tape_ && tape_->has_leapt() ? 0 : step_s * (speed > 0 ? speed : 1);
  mover_.lead({time_s, moved_s, tempo_.bar_at(frame_.start_s)}, values);
  frame_.key_time = mover_.key_time();
  desk_.strips().underlie(mover_.led(), values);
  desk_.apply(values, frame_.start_s, glide_s);
  keep_time();
  if (tape_) std::ranges::copy(values, hands_.begin());
  frame_.cursor = desk_.cursor();
  frame_.bar = tempo_.advance(frame_.start_s, rig_.params().spec(bpm).admit(values[bpm]));
  if (frame_.bar.measured) desk_.strips().glide(bpm, frame_.bar.bpm, 0);
  followers_.add_to(values);
  oscillators_.add_to(values, time_s, frame_.bar);
  values[bpm] = static_cast<float>(frame_.bar.bpm);
  // Most of a rig's values are never moved, and need no look.
  const auto admit = [&](ParamId id) {
    if (values[id] != rig_.rest()[id]) values[id] = rig_.params().spec(id).admit(values[id]);
  };
  admit(bpm);
  std::ranges::for_each(desk_.strips().touched(), admit);
  std::ranges::for_each(self_moving_, admit);
  mover_.shape(values);
  if (!tape_) return mover_.solve(moved_s, {}, values);

  TapeHead& head = tape_->head();
  head.play(values, hands_, desk_.strips(), step_s);
  mover_.solve(moved_s, head.leave(), values);
  head.accept(values);
}

void Animator::end_frame(const std::optional<Tile>& tile) noexcept {
  if (tile) {
    frame_.number = tile->count;
    frame_.end_s = to_seconds(to_flicks(frame_.start_s) + tile->end - tile->start);
    pace_ = {};
    return;
  }
  if (const double refresh_hz = frame_.values[param_id("clock.refresh")];
      refresh_hz != pace_.refresh_hz)
    pace_ = {frame_.number, frame_.start_s, refresh_hz};
  frame_.end_s = pace_.start_s(frame_.number + 1);
}

void Animator::cue(double time_s) noexcept {
  if (!tape_) return;
  frame_.start_s = frame_.end_s = time_s - tape_->cue();
  tempo_.locate(frame_.start_s, tape_->time_s() * rig_.rest()[bpm] / 60);
}

// What a tape gives needs no frames before it, but what is played over it may.
bool Animator::needs_preroll() const noexcept {
  if (feeds_.preroll == nullptr || !feeds_.while_seeking) return false;
  const DeckSetup& deck = feeds_.deck->setup();
  const auto is_pose = [this](ParamId id) { return rig_.params().spec(id).is_pose(); };
  if (act_.armed.empty() && !deck.touch && std::ranges::none_of(act_.pinned, is_pose)) return false;
  // Live, a glide or an envelope has settled before anyone can tell, and is not worth the wait.
  const bool is_fed = !deck.live && (feeds_.score != nullptr || !act_.followers.empty());
  return is_fed || mover_.remembers() || oscillators_.bends_time();
}

// Another animator plays the tape up to the cued frame, and this one goes on from there.
void Animator::preroll() {
  Animator earlier(act_, {.score = feeds_.score, .deck = feeds_.preroll});
  const Frame& last = earlier.frame_;
  constexpr double slack_s = 1e-6;
  feeds_.while_seeking();
  earlier.cue(to_seconds(feeds_.preroll->setup().start));
  while (tape_ && last.end_s < tape_->time_s() - slack_s) {
    feeds_.while_seeking();
    earlier.advance();
  }
  if (last.end_s == last.start_s || !tape_ || !earlier.tape_) return;

  const Legacy legacy(act_, act_, Change::edit);
  inherit_motion(earlier, legacy);
  tape_->continue_from(*earlier.tape_, legacy);
  if (std::abs(last.end_s - frame_.end_s) > slack_s) {  // by a count-in, or another speed
    frame_.start_s = frame_.end_s - (last.end_s - last.start_s);
    return;
  }
  frame_.number = last.number;
  frame_.start_s = last.start_s;
  frame_.end_s = last.end_s;
  pace_ = earlier.pace_;
  tempo_ = earlier.tempo_;
}

void Animator::seek(double time_s) {
  if (!(time_s >= 0 && time_s <= max_time_s)) {
    throw UsageError(fmt::format("cannot go to {} s", time_s),
                     fmt::format("give a time from 0 to {:.0f} seconds", max_time_s));
  }
  if (tape_) {
    cue(time_s);
    if (needs_preroll()) preroll();
    return advance();
  }
  time_s += rounding_s;
  if (frame_.number < 0) advance();
  const bool fed = feeds_.score != nullptr || feeds_.sound != nullptr;
  if (!fed && desk_.untouched() && !oscillators_.bends_time() && !mover_.remembers()) {
    const auto leap = static_cast<std::int64_t>((time_s - frame_.end_s) * pace_.refresh_hz) - 1;
    if (leap > 0) {
      frame_.number += leap;
      frame_.start_s = pace_.start_s(frame_.number);
      frame_.end_s = pace_.start_s(frame_.number + 1);
    }
  }
  while (frame_.end_s <= time_s) {
    if (feeds_.while_seeking) feeds_.while_seeking();
    if (feeds_.sound != nullptr) feeds_.sound->top_up();
    advance();
  }
}

Frame frame_at(const Act& act, double time_s, const Feeds& feeds) {
  Animator animator(act, feeds);
  animator.seek(time_s);
  return animator.frame();
}

}  // namespace animac
