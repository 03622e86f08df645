#include "core/engine/tape_mixer.hpp"

#include <limits>
#include <utility>

#include "core/base/maths.hpp"
#include "core/engine/program_lanes.hpp"

namespace animac {
namespace {

constexpr ParamId blackout_lane = param_id("beam.blackout");
constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

// What the oscillators and followers have added.
float generated(const ParamSpec& row, float value, float controller_value) noexcept {
  const float gap = value - row.constrain(controller_value);
  return row.wrap == Wrap::none ? gap : static_cast<float>(centred_deg(gap));
}

}  // namespace

TapeMixer::TapeMixer(const Program& program, Deck& deck)
    : rig_(program.rig),
      deck_(deck),
      lanes_(rig_.params().size()),
      first_solver_(rig_.params().first_of(spec::Family::reach)),
      taped_(lane_count(rig_.params()), no_value),
      live_(taped_.size()),
      weights_(lanes_.size(), 1),
      played_values_(taped_.size()),
      touch_(deck.setup().touch) {
  const DeckSetup& setup = deck.setup();
  const LaneList all(rig_.params());
  maps_.reserve(setup.reels.size());
  for (const LaneList& reel : setup.reels) maps_.emplace_back(reel, all);
  const std::vector<bool> missing = missing_lanes(rig_.params(), setup);
  const std::vector<bool> pinned = pinned_lanes(program, missing);
  for (ParamId id = 0; id < taped_.size(); ++id) {
    lanes_[id].pinned = pinned[id];
    lanes_[id].missing = missing[id];
    if ((!missing[id] || setup.overdubs) && !all.spec(id).is_note()) played_.push_back(id);
  }

  // A knob that must pick up needs the taped value in its override. With physical knobs, all do.
  for (const Control& control : program.controls) {
    if (control.command || control.target >= taped_.size()) continue;
    lanes_[control.target].follows |=
        control.takeover != Takeover::jump || control.is_encoder() || setup.live;
  }
  for (const ParamId id : program.armed) {
    Lane& lane = lanes_[lane_of(id)];
    lane.armed = true;
    lane.owned = !lane.follows;
    lane.ramp = setup.blends_in ? 0 : 1;
  }
  for (const ParamId id : program.pinned) {
    if (id >= first_solver_) lanes_[lane_of(id)].pinned = true;
    lanes_[id].owned = true;  // if it is armed, it starts from what it was set to
  }
  for (Lane& lane : lanes_) lane.follows |= setup.live;
  for (const ParamId id :
       {blackout_lane, param_id("tempo.bpm"), param_id("voice.wheel"), param_id("voice.choke")})
    lanes_[id].follows = false;
}

void TapeMixer::archive(StateArchive& state) {
  if (!state.open("arming")) return;
  state(touch_);
  for (ParamId id = 0; id < lanes_.size(); ++id) {
    Lane& lane = lanes_[id];
    if (!(lane.armed || lane.ramp > 0 || state.visits_all())) continue;
    if (state.open_parameter("armed", id)) {
      state(lane.armed, lane.waiting, lane.owned, lane.ramp);
      state.bounded(lane.change_count, 0, ~0U);
      lane.ramp = saturate(lane.ramp);
    } else if (lane.armed) {  // by the program, and disarmed since
      lane.armed = false;
      lane.ramp = 0;
    }
  }
}

void TapeMixer::migrate_from(const TapeMixer& old, const StateMigration& migration) noexcept {
  touch_ = old.touch_;
  for (ParamId id = 0; id < old.lanes_.size(); ++id) {
    const std::optional<ParamId> new_index = migration.ids_by_name[id];
    if (!new_index) continue;
    Lane& lane = lanes_[*new_index];
    const Lane own = lane;
    const Lane& before = old.lanes_[id];
    // A different figure has no overrides, so armed parameters wait for a controller.
    lane = migration.new_ids[id] ? before : Lane{.armed = before.armed, .waiting = before.armed};
    lane.follows = own.follows;
    lane.pinned = own.pinned;
    lane.missing = own.missing;
  }
}

void TapeMixer::arm(ParamId id, bool on) noexcept {
  if (id >= lanes_.size()) return;
  lanes_[lane_of(id)].armed = on;
  lanes_[lane_of(id)].waiting = false;
}

ParamId TapeMixer::lane_of(ParamId id) const noexcept {
  return id >= first_solver_ ? rig_.params().member_span(id).first : id;
}

// A solver has no lane, and so nothing on the tape to overwrite: it never waits for a controller.
void TapeMixer::arm_solvers(const ParamOverrides& overrides, float step, float punch) noexcept {
  for (ParamId id = first_solver_; id < lanes_.size(); ++id) {
    const bool moved = std::exchange(lanes_[id].change_count, overrides.change_count(id)) !=
                       overrides.change_count(id);
    Lane& lane = lanes_[lane_of(id)];
    lane.armed |= moved && touch_ && !overrides.is_released(id);
    if (lane_of(id) != id) continue;
    lane.ramp = saturate(lane.ramp + (lane.armed ? step : -step));
    weights_[id] = lane.pinned && !lane.armed ? 1 : smoothstep(std::min(lane.ramp, punch));
  }
}

void TapeMixer::accept(const Values& solved) noexcept {
  for (const ParamId id : played_) {
    if (solved[id] == played_values_[id]) continue;
    live_[id] = solved[id];
    weights_[id] = 1;
  }
}

void TapeMixer::arm_limb(std::size_t bone, bool on) noexcept {
  for (std::size_t each = 0; each < rig_.bones().size(); ++each) {
    if (!rig_.is_in_limb(each, bone)) continue;
    for (const ParamId id : values_of_bone(each)) arm(id, on);
  }
}

bool TapeMixer::is_armed(std::size_t bone) const noexcept {
  return bone < rig_.bones().size() &&
         std::ranges::any_of(
             std::span(lanes_).subspan(param_id("bone.*.theta", bone), spec::bone_rows.size()),
             &Lane::armed);
}

void TapeMixer::release_armed() noexcept {
  for (Lane& lane : lanes_) {
    lane.waiting = lane.armed;
    lane.owned = false;
    lane.ramp = 0;
  }
}

bool TapeMixer::keeps_own_refresh() const noexcept {
  const Lane& lane = lanes_[param_id("clock.refresh")];
  return lane.pinned || lane.ramp > 0;
}

// Sets an override so that, with what the oscillators add, it gives the taped value. But a
// parameter that is still at its rest value when it goes live was never recorded, so its
// oscillators swing about that value.
void TapeMixer::follow_tape(ParamId id, float added, bool is_taken,
                            ParamOverrides& overrides) noexcept {
  const bool is_blank = is_taken && taped_[id] == rig_.rest()[id];
  overrides.follow(id, double{taped_[id]} - (is_blank ? 0 : added));
  live_[id] = is_blank ? rig_.params().spec(id).constrain(double{taped_[id]} + added) : taped_[id];
}

void TapeMixer::play(Values& values, const Values& controller_values, ParamOverrides& overrides,
                     double step_s) noexcept {
  const LeavingFrame* leaving = is_leaving_ ? deck_.leaving() : nullptr;
  const std::size_t reel = leaving != nullptr ? leaving->reel : deck_.reel();
  if (std::exchange(reel_, reel) != reel) std::ranges::fill(taped_, no_value);
  maps_[reel_].copy(leaving != nullptr ? std::span(leaving->lanes) : deck_.lanes(), taped_);
  const float punch = deck_.setup().punch_weight(deck_.heard().time);
  const bool counts_in = deck_.current().beats_left + deck_.heard().beats_left > 0;
  const auto step = static_cast<float>(step_s / blend_s);
  std::copy_n(values.begin(), live_.size(), live_.begin());
  for (const ParamId id : played_) {
    Lane& lane = lanes_[id];
    const bool moved =
        std::exchange(lane.change_count, overrides.change_count(id)) != overrides.change_count(id);
    weights_[id] = 1;
    if (lane.pinned) continue;
    if (std::isnan(taped_[id])) {
      if (!lane.missing) continue;
      // An overdub treats it as if its rest value were on the tape.
      weights_[id] = 0;
      if (!moved && !lane.armed && lane.ramp == 0) continue;
      taped_[id] = rig_.rest()[id];
    }

    const ParamSpec& row = rig_.params().spec(id);
    lane.armed |=
        moved && (lane.missing || (touch_ && row.is_pose())) && !overrides.is_released(id);
    lane.waiting &= !moved;
    const bool wanted = lane.armed && !lane.waiting;
    lane.owned = (lane.owned && (wanted || lane.ramp > 0)) || (wanted && moved);
    const bool is_taken = wanted && punch > 0 && !counts_in;
    if (lane.follows && !lane.owned)
      follow_tape(id, generated(row, values[id], controller_values[id]), is_taken, overrides);
    lane.owned |= is_taken;

    lane.ramp = saturate(lane.ramp + (wanted ? step : -step));
    weights_[id] = smoothstep(std::min(lane.ramp, punch));
    values[id] = between(row, taped_[id], live_[id], weights_[id]);
  }
  // The performer's blackout always wins over the tape.
  if (overrides.change_count(blackout_lane) > 0 && controller_values[blackout_lane] >= 0.5F)
    values[blackout_lane] = 1;
  play_notes(values);
  arm_solvers(overrides, step, punch);
  std::copy_n(values.begin(), played_values_.size(), played_values_.begin());
}

}  // namespace animac
