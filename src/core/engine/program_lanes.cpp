#include "core/engine/program_lanes.hpp"

namespace animac {

std::vector<ParamId> automated_ids(const Program& program) {
  std::vector<ParamId> ids = moved_ids(program.rig, program.motion);
  for (const Oscillator& oscillator : program.oscillators)
    ids.insert(ids.end(), oscillator.targets.begin(), oscillator.targets.end());
  for (const Follower& follower : program.followers)
    ids.insert(ids.end(), follower.targets.begin(), follower.targets.end());
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

RowSet rows_in_use(const Program& program) {
  const ParamTable& params = program.rig.params();
  RowSet rows;
  const auto use = [&](ParamId id) { rows.insert(&params.spec(id)); };
  for (ParamId id = 0; id < lane_count(params); ++id) {
    if (program.rig.rest()[id] != params.spec(id).default_value) use(id);
  }
  std::ranges::for_each(automated_ids(program), use);
  for (const Control& control : program.controls) {
    if (!control.command) use(control.target);
  }
  for (ParamId id = 0; id < spec::rig_rows.size() && !program.motion.keys.empty(); ++id) {
    if (params.spec(id).group() == "keys") use(id);
  }
  for (const Scene& scene : program.scenes)
    std::ranges::for_each(scene.settings, use, &ParamValue::id);
  complete_note_rows(rows);
  return rows;
}

std::vector<bool> missing_lanes(const ParamTable& params, const DeckSetup& deck) {
  const LaneList all(params);
  std::vector<bool> missing(all.size(), true);
  for (const LaneList& reel :
       std::span(deck.reels).first(deck.reels.size() - (deck.overdubs ? 1 : 0))) {
    const LaneMap map(reel, all);
    for (const LaneMap::Link link : map.links()) missing[link.to] = false;
  }
  return missing;
}

std::vector<bool> pinned_lanes(const Program& program, const std::vector<bool>& missing) {
  std::vector<bool> pinned(program.rig.params().size());
  for (const ParamId id : automated_ids(program)) pinned[id] = id < missing.size() && missing[id];
  for (const ParamId id : program.pinned) pinned[id] = true;
  for (const ParamId id : program.armed) pinned[id] = false;
  return pinned;
}

}  // namespace animac
