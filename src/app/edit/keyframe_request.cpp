#include "app/edit/keyframe_request.hpp"

#include "app/edit/renumbered.hpp"
#include "core/base/diagnostic.hpp"

namespace animac {

void KeyframeRequest::write(RigEditor& text) const {
  const std::vector<ParamValue> own = renumbered(settings, program->rig, text.rig());
  if (own.empty() && text.keys().tracks().empty())
    throw Error("nothing has been moved, so no key was set", "move something first");
  text.set_key(command.amount, own);
}

std::vector<Action> KeyframeRequest::follow_up_actions() const {
  std::vector<Action> actions;
  actions.reserve(settings.size() + 1);
  for (const ParamValue& setting : settings) actions.emplace_back(Release{setting.id});
  if (!command.switch_state(false)) actions.emplace_back(ControlCommand{CommandType::keys_on});
  return actions;
}

}  // namespace animac
