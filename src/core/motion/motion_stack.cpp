#include "core/motion/motion_stack.hpp"

#include "core/rig/rotation.hpp"

namespace animac {
namespace {

void add_poses(const Rig& rig, const Moves& moves, const auto& weight_of, Values& values) noexcept {
  for (std::size_t blend = 0; blend < moves.poses.size(); ++blend) {
    const double weight = weight_of(rig.params().ids<spec::blend_rows>(blend).first);
    for (const auto [id, way] :
         weight != 0 ? std::span(moves.poses[blend]) : std::span<const Setting>())
      values[id] = rig.params().spec(id).admit(values[id] + weight * way);
  }
}

// Whether a reach or a look turns any of its bones, and so must be solved before they swing.
bool is_downstream(const Rig& rig, const Moves& moves, const Spring& spring) noexcept {
  return std::ranges::any_of(spring.swinging, [&](std::size_t bone) {
    return std::ranges::any_of(
               moves.reaches,
               [&](const Reach& reach) { return rig.is_in_limb(bone, reach.bones.front()); }) ||
           std::ranges::any_of(moves.looks,
                               [&](const Gaze& look) { return rig.is_in_limb(bone, look.bone); });
  });
}

}  // namespace

Mover::Mover(const Rig& rig, const Moves& moves, std::span<const ParamId> swayed)
    : rig_(rig),
      moves_(moves),
      clips_(rig, moves.clips),
      led_(led_ids(rig, moves)),
      dialled_(rig.rest()),
      remembers_(!moves.springs.empty() || !moves.flocks.empty() || !moves.steers.empty()) {
  for (const Steer& steer : moves.steers)
    walkers_.emplace_back(rig, steer, walkers_.size(), moves.reaches);
  for (const Reach& reach : moves.reaches) reachers_.emplace_back(rig, reach, reachers_.size());
  for (const Spring& spring : moves.springs) springs_.emplace_back(rig, spring, springs_.size());
  for (const Flock& flock : moves.flocks) flights_.emplace_back(rig, flock, flights_.size());
  if (remembers_ || !moves.reaches.empty() || !moves.looks.empty())
    posed_.resize(rig.bones().size());

  const ParamTable& params = rig.params();
  const auto is_dial = [&](ParamId id) {
    const std::string_view group = params.spec(id).group();
    return group == "keys" || group == "clip" || group == "steer";
  };
  for (ParamId id = 0; id < params.size(); ++id) {
    if (!params.bone_of(id) && is_dial(id)) dials_.push_back({id});
  }
  const std::vector<ParamId> moved = moved_ids(rig, moves);
  const auto bends_time = [&](ParamId id) {
    const std::string_view path = params.spec(id).path;
    return is_dial(id) || path == "reach.*.pin" || path == "clock.refresh" || path == "tempo.bpm" ||
           path == "oscillator.*.rate" || path == "oscillator.*.beats";
  };
  remembers_ |= std::ranges::any_of(moved, bends_time) || std::ranges::any_of(swayed, bends_time);

  std::vector<ParamId> clipped = clips_.ids();
  std::ranges::sort(clipped);
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const Freedom& freedom = rig.bones()[bone].freedom;
    if (!freedom.limits.empty()) limited_.push_back(bone);
    if (std::ranges::binary_search(freedom.arcs ? led_ : clipped, row_id(bone, phi_row)))
      turned_.emplace_back(bone, Angles{});
  }
}

void Mover::inherit(Mover& old, std::span<const std::optional<ParamId>> new_ids,
                    bool same_figure) noexcept {
  // Calls `take` with each old member of a family that has an heir, and that heir's number.
  const auto each_heir = [&](spec::Family family, std::size_t old_count, std::size_t count,
                             auto take) {
    const ParamId first = old.rig_.params().first_of(family);
    const std::size_t rows = spec::families[static_cast<std::size_t>(family)].size();
    for (std::size_t i = 0; i < old_count; ++i) {
      const std::optional<ParamId> heir = new_ids[first + i * rows];
      if (heir && rig_.params().member_of(*heir) < count) take(rig_.params().member_of(*heir), i);
    }
  };
  const auto hand_down = [&](spec::Family family, auto& ours, const auto& theirs) {
    each_heir(family, theirs.size(), ours.size(),
              [&](std::size_t heir, std::size_t i) { ours[heir].inherit(theirs[i]); });
  };
  hand_down(spec::Family::steer, walkers_, old.walkers_);
  hand_down(spec::Family::reach, reachers_, old.reachers_);
  hand_down(spec::Family::spring, springs_, old.springs_);
  hand_down(spec::Family::flock, flights_, old.flights_);

  for (std::size_t i = 0; i < moves_.clips.size(); ++i) clips_.playhead(i).rewind();
  each_heir(
      spec::Family::clip, old.moves_.clips.size(), moves_.clips.size(),
      [&](std::size_t heir, std::size_t i) { clips_.playhead(heir) = old.clips_.playhead(i); });
  playhead_ = old.playhead_;
  if (!same_figure) playhead_.rewind();
  for (const Dial& dial : old.dials_) {
    const std::optional<ParamId> heir = new_ids[dial.id];
    if (!heir) continue;
    const auto found = std::ranges::lower_bound(dials_, *heir, {}, &Dial::id);
    if (found != dials_.end() && found->id == *heir) found->carried = dial.carried;
  }
}

void Mover::read_dials(const Values& values) noexcept {
  for (Dial& dial : dials_) {
    dial.led = values[dial.id];
    dialled_[dial.id] = rig_.params().spec(dial.id).admit(double{dial.led} + dial.carried);
  }
}

void Mover::play_keys(const Instant& now, Values& values) noexcept {
  const auto dial = [this](RigParam param) -> double { return dialled_[param_id(param)]; };
  const double time = dial("keys.at") + playhead_.play(now, dial("keys.run") != 0,
                                                       dial("keys.tempo") != 0, dial("keys.speed"));
  if (moves_.director) script_time_ = moves_.director->time_at(now.time_s, time);
  const double weight = dial("keys.weight");
  for (const auto& [keys, cycle, speed, lead] : moves_.part_keys)
    keys.apply(rig_.params(), speed * time + lead, cycle, weight, values);
  // Standing still, it can be taken to the loop's end and past it, to set keys there.
  const Cycle cycle = dial("keys.run") != 0 ? cycle_of(moves_.keys, dialled_) : Cycle{};
  moves_.keys.apply(rig_.params(), time, cycle, weight, values);
  key_time_ = cycle.length > 0 ? time - cycle.length * std::floor(time / cycle.length) : time;
}

void Mover::lead(const Instant& now, Values& values) noexcept ANIMAC_NONBLOCKING {
  read_dials(values);
  play_keys(now, values);
  if (led_.empty() && walkers_.empty()) return;
  read_dials(values);
  for (Walker& walker : walkers_) {
    walker.stride(dialled_, now.step_s, values);
    for (const Walker::ClipCue& cue : walker.cues()) clips_.cue(cue);
  }
  clips_.play(dialled_, now, values);
  if (moves_.director) moves_.director->lead(script_time_, values);
  for (auto& [bone, angles] : turned_) angles = angles_of(values, bone);
}

// Near the vertical, a turn that hardly moves a bone can spin its theta. So there, what is added to
// phi bends it toward the rig's own theta instead.
void Mover::steady(std::size_t bone, const Angles& led, Values& values) const noexcept {
  constexpr double near_vertical = 0.35;  // as a sine
  const Angles now = angles_of(values, bone);
  if (now.phi_deg == led.phi_deg) return;
  const double trust = std::abs(std::sin(radians(led.phi_deg))) / near_vertical;
  if (trust >= 1) return;

  const double own_deg = rig_.rest()[row_id(bone, theta_row)];
  const double heading_deg = own_deg + trust * trust * centred_deg(led.theta_deg - own_deg);
  const glm::dquat bend = turn_of(
      {heading_deg + now.theta_deg - led.theta_deg, now.phi_deg - led.phi_deg, -heading_deg});
  const glm::dquat turn = bend * turn_of({led.theta_deg, led.phi_deg, now.twist_deg});
  set_angles(values, bone, angles_for(turn, now));
}

void Mover::exaggerate(double times, Values& values) const noexcept {
  // It does less and less past a right angle, so that a full turn still joins up.
  const auto times_at = [times](double degrees) {
    return times > 1
               ? std::lerp(1.0, times, smoothstep(static_cast<float>(2 - std::abs(degrees) / 90)))
               : times;
  };
  const auto magnify = [&](ParamId id) {
    const ParamSpec& row = rig_.params().spec(id);
    const double way = double{values[id]} - rig_.rest()[id];
    if (way == 0 || row.kind == Kind::choice) return;
    const double swing = row.wrap == Wrap::none ? way : centred_deg(way);
    values[id] =
        row.admit(rig_.rest()[id] + swing * (row.wrap == Wrap::none ? times : times_at(swing)));
  };
  for (ParamId axis = 0; axis < 3; ++axis) magnify(param_id("navel.x") + axis);
  auto turned = turned_.begin();
  for (std::size_t bone = 0; bone < rig_.bones().size(); ++bone) {
    const Angles angles = angles_of(values, bone);
    for (const BoneParam param : std::to_array<BoneParam>(
             {"bone.*.theta", "bone.*.phi", "bone.*.twist", "bone.*.length", "bone.*.x", "bone.*.y",
              "bone.*.z", "bone.*.bend_theta", "bone.*.bend_phi", "bone.*.stretch"}))
      magnify(param_id(param, bone));
    if (turned == turned_.end() || turned->first != bone) continue;
    ++turned;
    const glm::dquat rest = turn_of(angles_of(rig_.rest(), bone));
    const double swing_deg =
        2 * std::acos(std::min(std::abs(glm::dot(rest, turn_of(angles))), 1.0)) / radians(1);
    const glm::dquat turn = arc_between(rest, turn_of(angles), times_at(swing_deg));
    set_angles(values, bone, angles_for(turn, angles));
  }
}

void Mover::shape(Values& values) noexcept ANIMAC_NONBLOCKING {
  for (const auto& [bone, angles] : turned_) steady(bone, angles, values);
  add_poses(rig_, moves_, [&](ParamId weight) { return values[weight]; }, values);
  for (Dial& dial : dials_) dial.carried = values[dial.id] - dial.led;
  if (const double times = values[param_id("motion.exaggerate")]; times != 1)
    exaggerate(times, values);
  for (const std::size_t bone : limited_) keep_limits(rig_, bone, values);
  if (moves_.director) moves_.director->carry(script_time_, values);
}

// What places a whole figure comes first, and what hangs from it last.
void Mover::solve(double step_s, const Leave& leave, Values& values) noexcept ANIMAC_NONBLOCKING {
  // Blends and dials have been used by now, so what a spring does to them is made up for.
  for (ParamId id = rig_.params().first_of(spec::Family::blend);
       id < rig_.params().first_of(spec::Family::oscillator); ++id)
    dialled_[id] = values[id];
  for (Dial& dial : dials_) dialled_[dial.id] = values[dial.id];
  for (Springs& springs : springs_) springs.trail(rig_, values, step_s, leave);
  for (Dial& dial : dials_) dial.carried += values[dial.id] - dialled_[dial.id];
  add_poses(
      rig_, moves_, [&](ParamId weight) { return values[weight] - dialled_[weight]; }, values);
  if (posed_.empty()) return;
  pose(rig_, values, posed_);
  Skeleton skeleton(rig_, values, posed_);
  for (Flight& flight : flights_) flight.fly(skeleton, step_s, leave);
  for (Walker& walker : walkers_) walker.carry(skeleton, reachers_, leave);
  for (Springs& springs : springs_) springs.drop(skeleton, step_s, leave);
  const auto swing = [&](bool downstream) {
    for (std::size_t i = 0; i < springs_.size(); ++i) {
      if (is_downstream(rig_, moves_, moves_.springs[i]) == downstream)
        springs_[i].swing(skeleton, step_s, leave);
    }
  };
  swing(false);
  int effort = 6000;  // steps of one bone, which is about two milliseconds
  for (Reacher& reacher : reachers_) reacher.solve(skeleton, leave, effort);
  for (std::size_t i = 0; i < moves_.looks.size(); ++i)
    solve_look(moves_.looks[i], i, skeleton, leave);
  swing(true);
}

}  // namespace animac
