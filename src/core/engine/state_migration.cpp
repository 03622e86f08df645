#include "core/engine/state_migration.hpp"

#include <map>
#include <tuple>

namespace animac {
namespace {

// The fields that identify a control across edits to its range.
auto identity(const Control& control, ParamId target) {
  const Knob& knob = control.knob;
  return std::tuple(knob.source, knob.number, knob.channels.to_ulong(), control.port, target,
                    control.blend, control.bank, control.bone);
}

StateMigration::IndexPairs same_controls(const Program& program, const Program& old,
                                         const std::vector<std::optional<ParamId>>& new_ids) {
  std::multimap<decltype(identity({}, 0)), std::size_t> before;
  for (std::size_t i = 0; i < old.controls.size(); ++i) {
    const Control& control = old.controls[i];
    if (control.command) continue;
    if (const auto target = new_ids[control.target]) before.emplace(identity(control, *target), i);
  }
  StateMigration::IndexPairs index_pairs;
  for (std::size_t i = 0; i < program.controls.size(); ++i) {
    const auto key = identity(program.controls[i], program.controls[i].target);
    const auto found = before.lower_bound(key);
    if (program.controls[i].command || found == before.end() || found->first != key) continue;
    index_pairs.emplace_back(i, found->second);
    before.erase(found);
  }
  return index_pairs;
}

std::bitset<max_scenes> same_scenes(const Program& program, const Program& old,
                                    const std::vector<std::optional<ParamId>>& new_ids) {
  using Settings = std::optional<std::map<ParamId, float>>;
  std::vector<Settings> ours(max_scenes), theirs(max_scenes);
  for (const Scene& scene : program.scenes) {
    auto& settings = ours.at(scene.number - 1).emplace();
    for (const auto [id, value] : scene.settings) settings[id] = value;
  }
  for (const Scene& scene : old.scenes) {
    auto& settings = theirs.at(scene.number - 1).emplace();
    for (const auto [id, value] : scene.settings) {
      if (const auto new_id = new_ids[id]) settings[*new_id] = value;
    }
  }
  std::bitset<max_scenes> same;
  for (std::size_t i = 0; i < same.size(); ++i) same[i] = ours[i] == theirs[i];
  return same;
}

}  // namespace

StateMigration::StateMigration(const Program& program, const Program& old, ProgramChangeKind how)
    : change(how), new_ids(old.rig.params().size()), ids_by_name(new_ids) {
  const ParamTable& params = program.rig.params();
  const ParamTable& old_params = old.rig.params();
  for (ParamId id = 0; id < old_params.size(); ++id) {
    const std::vector<ParamId> found = params.match(old_params.path(id));
    if (!found.empty()) ids_by_name[id] = found.front();
    if (change == ProgramChangeKind::edit || !old_params.spec(id).is_pose())
      new_ids[id] = ids_by_name[id];
  }
  controls = same_controls(program, old, new_ids);
  if (change == ProgramChangeKind::edit) unchanged_scenes = same_scenes(program, old, new_ids);

  for (std::size_t i = 0; i < old.oscillators.size(); ++i) {
    const auto id = new_ids[old_params.id("oscillator.*.rate", i)];
    if (id) oscillators.emplace_back(params.member_of(*id), i);
  }
  for (std::size_t i = 0; i < old.followers.size(); ++i) {
    const auto id = new_ids[old_params.follower_id("follower.*.depth", i)];
    if (id) followers.emplace_back(params.member_of(*id), i);
  }
}

}  // namespace animac
