#include "tape/stream/reel_recorder.hpp"

#include <tuple>

#include "core/engine/program_lanes.hpp"
#include "core/rig/formula.hpp"

namespace animac {
namespace {

bool is_same_effect(const Effect& a, const Effect& b) {
  const auto terms = [](const Formula::Step& step) {
    return std::tuple(step.function, step.left, step.right, step.constant);
  };
  if (!a.formula || !b.formula) return a.kind == b.kind;
  return a.formula->outputs == b.formula->outputs &&
         std::ranges::equal(a.formula->steps, b.formula->steps, {}, terms, terms);
}

// Whether the two rigs can share a tape label.
bool has_same_parts(const Rig& a, const Rig& b) {
  const auto same_wiring = [](const Modulator& one, const Modulator& other) {
    return one.input == other.input && one.targets == other.targets;
  };
  const MemberNames ours = a.params().member_names();
  const MemberNames theirs = b.params().member_names();
  return a.bones() == b.bones() && a.warped_bones() == b.warped_bones() &&
         std::ranges::equal(a.modulators(), b.modulators(), same_wiring) &&
         a.blend_shapes() == b.blend_shapes() &&
         std::ranges::equal(a.effects(), b.effects(), is_same_effect) &&
         std::ranges::equal(std::span(ours.names).first(taped_families),
                            std::span(theirs.names).first(taped_families));
}

}  // namespace

ReelRecorder::ReelRecorder(Setup setup, const PlayedLanes& first) : program_(first.program) {
  const ParamTable& params = program_->rig.params();
  RowSet& rows = setup.rows;
  rows.merge(rows_in_use(*program_));
  for (ParamId id = 0; id < first.lanes.size(); ++id) {
    if (first.lanes[id] != params.spec(id).default_value) rows.insert(&params.spec(id));
  }
  complete_note_rows(rows);
  const LaneList lanes(params.member_names(), rows);
  to_reel_ = LaneMap(LaneList(params), lanes);
  for (ParamId id = 0; id < first.lanes.size(); ++id) {
    const ParamSpec& row = params.spec(id);
    if (row.since > 1 && !rows.contains(&row)) untaped_.push_back({id, row.default_value});
  }
  const ReelWriter::Format shape{lanes, setup.refresh_hz, setup.sound_tracks};
  writer_ = std::make_unique<ReelWriter>(setup.path, setup.label, shape, setup.overwrite);
}

RowSet ReelRecorder::rows_for(const Program& program) const {
  return has_same_parts(program.rig, program_->rig) ? writer_->layout().lanes().rows() : RowSet{};
}

bool ReelRecorder::fits(const PlayedLanes& played) const {
  return (played.program == program_ || (played.program->name == program_->name &&
                                         has_same_parts(played.program->rig, program_->rig))) &&
         std::ranges::all_of(
             untaped_, [&](ParamValue usual) { return played.lanes[usual.id] == usual.value; });
}

void ReelRecorder::append(const FrameSpan& frame_span, const PlayedLanes& played,
                          const SoundCallback& sound) {
  program_ = played.program;
  TapeFrame taped{frame_span.start, frame_span.count, 0, Values(writer_->layout().lanes().size())};
  to_reel_.copy(played.lanes, taped.lanes);
  writer_->append(taped, frame_span.end, sound);
}

}  // namespace animac
