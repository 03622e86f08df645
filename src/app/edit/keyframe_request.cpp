#include "app/edit/keyframe_request.hpp"

#include "core/base/diagnostic.hpp"

namespace animac {

void KeyPress::write(RigText& text) const {
  std::vector<Setting> own;
  for (const auto [id, value] : settings) {
    for (const ParamId namesake : text.rig().params().match(act->rig.params().path(id)))
      own.push_back({namesake, value});
  }
  if (own.empty() && text.keys().tracks().empty())
    throw Error("nothing has been moved, so no key was set", "move something first");
  text.set_key(order.amount, own);
}

std::vector<Action> KeyPress::sequel() const {
  std::vector<Action> actions;
  actions.reserve(settings.size() + 1);
  for (const Setting& setting : settings) actions.emplace_back(Release{setting.id});
  if (!order.switches(false)) actions.emplace_back(Order{Verb::keys_on});
  return actions;
}

}  // namespace animac
