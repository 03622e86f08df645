#include "core/motion/keys/keyframes.hpp"

#include <map>

namespace animac {

Keyframes::Keyframes(const Rig& rig, std::vector<Track> tracks) : tracks_(std::move(tracks)) {
  std::ranges::sort(tracks_, {}, &Track::id);
  for (std::size_t i = 0; i < tracks_.size(); ++i) {
    Track& track = tracks_[i];
    last_time_ = std::max(last_time_, track.keys.back().time);
    const ParamSpec& row = rig.params().spec(track.id);
    if (row.kind == Kind::choice) {
      for (Key& key : track.keys) key.ease = {Ease::Kind::hold};
    }
    const std::optional<std::size_t> bone = rig.params().bone_of(track.id);
    const bool is_arc =
        bone && rig.bones()[*bone].constraints.arcs &&
        std::ranges::count(angle_rows, track.id - param_id("bone.*.theta", *bone)) > 0;
    if (!is_arc) {
      plain_.push_back(i);
    } else if (arcs_.empty() || arcs_.back().bone != *bone) {
      arcs_.push_back(arcs_of(rig, *bone));
    }
  }
}

// It has a key wherever any of its angles has one.
Keyframes::Arcs Keyframes::arcs_of(const Rig& rig, std::size_t bone) const {
  const auto track_of = [&](std::size_t row) {
    const auto id = static_cast<ParamId>(param_id("bone.*.theta", bone) + row);
    const auto found = std::ranges::lower_bound(tracks_, id, {}, &Track::id);
    return found != tracks_.end() && found->id == id ? *found : Track{id, {{-1, rig.rest()[id]}}};
  };
  const std::array tracks{track_of(theta_row), track_of(phi_row), track_of(twist_row)};
  std::map<double, Ease> eases;
  for (const Track& track : tracks) {
    for (const Key& key : track.keys) eases.emplace(key.time, key.ease);
  }
  eases.erase(-1);

  Arcs arcs{bone};
  double turned = 0;
  for (const auto& [time, ease] : eases) {
    const Angles angles{tracks[0].value_at(time), tracks[1].value_at(time),
                        tracks[2].value_at(time)};
    if (!arcs.angles.empty())
      turned += std::acos(
          std::min(std::abs(dot(quaternion_of(arcs.angles.back()), quaternion_of(angles))), 1.0));
    arcs.angles.push_back(angles);
    arcs.turned.keys.push_back({time, turned, ease});
  }
  return arcs;
}

std::vector<ParamId> Keyframes::ids() const {
  std::vector<ParamId> ids(plain_.size());
  std::ranges::transform(plain_, ids.begin(), [this](std::size_t i) { return tracks_[i].id; });
  for (const Arcs& arcs : arcs_) {
    for (const std::size_t row : angle_rows)
      ids.push_back(static_cast<ParamId>(param_id("bone.*.theta", arcs.bone) + row));
  }
  return ids;
}

void Keyframes::apply(const ParamTable& params, double time, const Cycle& cycle, double weight,
                      Values& values) const noexcept {
  if (weight == 0) return;
  if (cycle.length > 0) time -= cycle.length * std::floor(time / cycle.length + 1e-12);
  for (const std::size_t i : plain_) {
    const Track& track = tracks_[i];
    const double share = params.spec(track.id).kind == Kind::choice ? std::round(weight) : weight;
    values[track.id] =
        static_cast<float>((1 - share) * values[track.id] + share * track.value_at(time, cycle));
  }
  for (const auto& [bone, turned, angles] : arcs_) {
    const auto [from, to, share] = turned.segment_at(time, cycle);
    glm::dquat turn =
        slerp_unclamped(quaternion_of(angles[from]), quaternion_of(angles[to]), share);
    if (weight < 1) turn = slerp_unclamped(quaternion_of(angles_of(values, bone)), turn, weight);
    set_angles(values, bone, angles_for(turn, angles[share < 0.5 ? from : to]));
  }
}

}  // namespace animac
