#include "core/engine/program_lanes.hpp"

namespace animac {

std::vector<ParamId> moved_by_itself(const Act& act) {
  std::vector<ParamId> ids = moved_ids(act.rig, act.moves);
  for (const Oscillator& oscillator : act.oscillators)
    ids.insert(ids.end(), oscillator.targets.begin(), oscillator.targets.end());
  for (const Follower& follower : act.followers)
    ids.insert(ids.end(), follower.targets.begin(), follower.targets.end());
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

RowSet rows_in_use(const Act& act) {
  const ParamTable& params = act.rig.params();
  RowSet rows;
  const auto use = [&](ParamId id) { rows.insert(&params.spec(id)); };
  for (ParamId id = 0; id < lane_count(params); ++id) {
    if (act.rig.rest()[id] != params.spec(id).default_value) use(id);
  }
  std::ranges::for_each(moved_by_itself(act), use);
  for (const Control& control : act.controls) {
    if (!control.order) use(control.target);
  }
  for (ParamId id = 0; id < spec::rig_rows.size() && !act.moves.keys.empty(); ++id) {
    if (params.spec(id).group() == "keys") use(id);
  }
  for (const Scene& scene : act.scenes) std::ranges::for_each(scene.settings, use, &Setting::id);
  return rows;
}

std::vector<bool> lacked_lanes(const ParamTable& params, const DeckSetup& deck) {
  const LaneList all(params);
  std::vector<bool> lacked(all.size(), true);
  for (const LaneList& reel :
       std::span(deck.reels).first(deck.reels.size() - (deck.overdubs ? 1 : 0))) {
    const LaneMap map(reel, all);
    for (const LaneMap::Link link : map.links()) lacked[link.to] = false;
  }
  return lacked;
}

std::vector<bool> pinned_lanes(const Act& act, const std::vector<bool>& lacked) {
  std::vector<bool> pinned(act.rig.params().size());
  for (const ParamId id : moved_by_itself(act)) pinned[id] = id < lacked.size() && lacked[id];
  for (const ParamId id : act.pinned) pinned[id] = true;
  for (const ParamId id : act.armed) pinned[id] = false;
  return pinned;
}

}  // namespace animac
