#include "core/engine/program_instance.hpp"

#include <utility>

namespace animac {

ProgramInstance::ProgramInstance(std::shared_ptr<const Program> program, const OutputSetup& setup,
                                 const EnginePorts& ports, std::uint32_t generation,
                                 const ProcessorState& state, std::shared_ptr<Piece> piece)
    : program_(std::move(program)),
      generation_(generation),
      piece_(std::move(piece)),
      cost_(program_->rig, setup),
      inputs_(program_->rig, setup.rate_hz * setup.slow),
      animator_(*program_, ports, generation, piece_.get()),
      spot_killer_(program_->rig, setup),
      pictures_(program_->videos.size()),
      lines_(program_->videos.size()),
      published_frame_(animator_.frame()),
      records_([this] { return empty_records(); }) {
  for (const std::string& path : setup.routing.values) {
    const std::vector<ParamId> ids = program_->rig.params().match(path);
    cv_params_.push_back(ids.empty() ? std::nullopt : std::optional(ids.front()));
  }
  if (StateReader controls(state.controls, *program_); !state.controls.empty()) {
    animator_.archive_controls(controls);
    animator_.scenes().archive(controls);
  }
  if (StateReader timeline(state.timeline, *program_); !state.timeline.empty())
    animator_.archive_timeline(timeline);
}

ProgramInstance::Records ProgramInstance::empty_records() {
  StateSizer controls, timeline;
  animator_.archive_controls(controls);
  animator_.archive_timeline(timeline);
  const std::size_t settings =
      std::min(max_scenes * program_->rig.params().size(), max_saved_scene_settings);
  return {StateRecord(controls.size()), StateRecord(timeline.size()),
          StateRecord({max_scenes + settings, settings})};
}

void ProgramInstance::publish_state() noexcept {
  Records& records = records_.draft();
  records.controls.clear();
  records.timeline.clear();
  animator_.archive_controls(records.controls);
  animator_.archive_timeline(records.timeline);
  if (SceneStore& scenes = animator_.scenes();
      std::exchange(records.stores, scenes.stores()) != scenes.stores()) {
    records.scenes.clear();
    scenes.archive(records.scenes);
  }
  records_.publish();
}

ProcessorState ProgramInstance::saved_state() {
  const Records& records = records_.latest();
  ProcessorState state;
  records.controls.name_into(state.controls, *program_);
  records.scenes.name_into(state.controls, *program_);
  records.timeline.name_into(state.timeline, *program_);
  return state;
}

}  // namespace animac
