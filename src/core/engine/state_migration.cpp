#include "core/engine/state_migration.hpp"

#include <map>
#include <tuple>

namespace animac {
namespace {

// What makes a control the same one, whatever has been done to its range.
auto identity(const Control& control, ParamId target) {
  const Knob& knob = control.knob;
  return std::tuple(knob.source, knob.number, knob.channels.to_ulong(), control.port, target,
                    control.blend, control.bank, control.bone);
}

Legacy::Heirs same_controls(const Act& act, const Act& old,
                            const std::vector<std::optional<ParamId>>& new_ids) {
  std::multimap<decltype(identity({}, 0)), std::size_t> before;
  for (std::size_t i = 0; i < old.controls.size(); ++i) {
    const Control& control = old.controls[i];
    if (control.order) continue;
    if (const auto target = new_ids[control.target]) before.emplace(identity(control, *target), i);
  }
  Legacy::Heirs heirs;
  for (std::size_t i = 0; i < act.controls.size(); ++i) {
    const auto key = identity(act.controls[i], act.controls[i].target);
    const auto found = before.lower_bound(key);
    if (act.controls[i].order || found == before.end() || found->first != key) continue;
    heirs.emplace_back(i, found->second);
    before.erase(found);
  }
  return heirs;
}

}  // namespace

Legacy::Legacy(const Act& act, const Act& old, Change how)
    : change(how), new_ids(old.rig.params().size()), namesakes(new_ids) {
  const ParamTable& params = act.rig.params();
  const ParamTable& old_params = old.rig.params();
  for (ParamId id = 0; id < old_params.size(); ++id) {
    const std::vector<ParamId> found = params.match(old_params.path(id));
    if (!found.empty()) namesakes[id] = found.front();
    if (change == Change::edit || !old_params.spec(id).is_pose()) new_ids[id] = namesakes[id];
  }
  controls = same_controls(act, old, new_ids);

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
