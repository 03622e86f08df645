#include "core/engine/program_instance.hpp"

#include <utility>

namespace animac {

ProgramInstance::ProgramInstance(Program program, const OutputSetup& setup,
                                 const EnginePorts& engine_ports, std::uint32_t generation)
    : program_(std::make_shared<const Program>(std::move(program))),
      generation_(generation),
      inputs_(program_->rig, setup.rate_hz * setup.slow),
      animator_(*program_, engine_ports, generation),
      beam_(program_->rig, setup),
      pictures_(program_->videos.size()),
      published_frame_(animator_.frame()) {
  for (const std::string& path : setup.routing.values) {
    const std::vector<ParamId> ids = program_->rig.params().match(path);
    cv_params_.push_back(ids.empty() ? std::nullopt : std::optional(ids.front()));
  }
}

}  // namespace animac
