#include "core/engine/program_instance.hpp"

#include <utility>

namespace animac {

Cast::Cast(Act act, const OutputSetup& setup, const Feeds& feeds, std::uint32_t edition)
    : act_(std::make_shared<const Act>(std::move(act))),
      edition_(edition),
      inputs_(act_->rig, setup.rate_hz * setup.slow),
      animator_(*act_, feeds, edition),
      beam_(act_->rig, setup),
      pictures_(act_->videos.size()),
      watched_(animator_.frame()) {
  for (const std::string& path : setup.routing.values) {
    const std::vector<ParamId> ids = act_->rig.params().match(path);
    sent_values_.push_back(ids.empty() ? std::nullopt : std::optional(ids.front()));
  }
}

}  // namespace animac
