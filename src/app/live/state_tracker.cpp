#include "app/live/state_tracker.hpp"

#include <utility>

#include "core/engine/program_lanes.hpp"

namespace animac {
namespace {

constexpr std::size_t copy_queue_size = 4096;  // 0.2 s at the highest event rate

std::unique_ptr<ControlEngine> control_engine_for(const Program& program) {
  return std::make_unique<ControlEngine>(program.rig, program.controls, program.scenes);
}

}  // namespace

StateTracker::StateTracker(Processor& engine)
    : engine_(engine),
      clock_hz_(engine.setup().rate_hz * engine.setup().slow),
      sender_(engine.add_sender(), &add_queue()),
      instance_(engine.instance()),
      control_engine_(control_engine_for(instance_->program())),
      frame_(instance_->latest_frame()) {}

EventQueue& StateTracker::add_queue() {
  return queues_.emplace_back(
      std::max(copy_queue_size, engine_.instance()->program().rig.params().size()));
}

void StateTracker::restore(const SavedState& saved_state, const Program& program) {
  const auto draw_next_frame = [this] {
    std::vector<float> discarded(engine_.samples_left() * engine_.channels());
    engine_.process(discarded);
    engine_.begin_frame();
    follow(instance_, instance_->latest_frame());
  };
  if (frame_.number < 0) draw_next_frame();
  const RestoreActions actions = restore_actions(program, saved_state, frame_);
  for (const Action& action : actions.first) sender_.push(Event{engine_.now(), action});
  draw_next_frame();
  for (const Action& action : actions.first) {
    if (const auto* nudge = std::get_if<Nudge>(&action)) track_offset(*nudge);
  }
  for (const Action& action : actions.second) sender_.push(Event{engine_.now(), action});
}

void StateTracker::track_offset(const Nudge& nudge) {
  const auto adds_its_position = [&](const Control& control) {
    return !control.command && control.target == nudge.id && control.blend == Blend::add &&
           !control.is_encoder();
  };
  if (std::ranges::none_of(instance_->program().controls, adds_its_position)) return;
  const ParamOverrides& overrides = control_engine_->overrides();
  offsets_.push_back(
      {nudge.id, nudge.amount, overrides.change_count(nudge.id), overrides.clear_count(nudge.id)});
}

void StateTracker::cancel_offsets(bool by_knob) {
  const ParamOverrides& overrides = control_engine_->overrides();
  for (RestoredOffset& offset : offsets_) {
    const bool moved = std::exchange(offset.change_count, overrides.change_count(offset.id)) !=
                       overrides.change_count(offset.id);
    if (overrides.clear_count(offset.id) != offset.clear_count) {
      offset.amount = 0;
    } else if (moved && by_knob) {
      sender_.push(Event{engine_.now(), Nudge{offset.id, -std::exchange(offset.amount, 0)},
                         instance_->generation()});
    }
  }
  std::erase_if(offsets_, [](const RestoredOffset& offset) { return offset.amount == 0; });
}

// Migrates state the same way as the engine does for its own ControlEngine.
void StateTracker::change_instance(std::shared_ptr<ProgramInstance> instance) {
  const Program& program = instance->program();
  const bool is_same_figure = program.name == instance_->program().name;
  StateMigration migration(
      program, instance_->program(),
      is_same_figure ? ProgramChangeKind::edit : ProgramChangeKind::next_figure);
  std::unique_ptr<ControlEngine> control_engine = control_engine_for(program);
  control_engine->take_state_from(*control_engine_, is_same_figure);
  for (ParamId id = 0; id < migration.new_ids.size(); ++id) {
    if (const auto new_index = migration.new_ids[id])
      control_engine->overrides().migrate_from(*new_index, control_engine_->overrides(), id);
  }
  for (const auto& [new_index, i] : migration.controls)
    control_engine->patch().binding(new_index).migrate_from(control_engine_->patch().binding(i));
  std::erase_if(offsets_,
                [&](const RestoredOffset& offset) { return !migration.new_ids[offset.id]; });
  for (RestoredOffset& offset : offsets_) offset.id = migration.new_ids[offset.id].value_or(0);

  new_ids_ = std::move(migration.new_ids);
  control_engine_ = std::move(control_engine);
  last_generation_ = std::exchange(instance_, std::move(instance))->generation();
}

void StateTracker::play(Event event) {
  const auto renumber = [&](auto& action) {
    if constexpr (requires { action.id; }) {
      if (event.generation == instance_->generation()) return;
      const bool is_known = event.generation == last_generation_ && action.id < new_ids_.size();
      const auto none = static_cast<ParamId>(instance_->program().rig.params().size());
      action.id = is_known ? new_ids_[action.id].value_or(none) : none;
    }
  };
  std::visit(renumber, event.action);
  control_engine_->receive(event.action, static_cast<double>(event.sample) / clock_hz_);
  cancel_offsets(std::holds_alternative<MidiMessage>(event.action) ||
                 std::holds_alternative<ControlInput>(event.action));
}

void StateTracker::follow(std::shared_ptr<ProgramInstance> instance, Frame frame) {
  const std::scoped_lock lock(mutex_);
  if (instance->generation() < instance_->generation()) return;
  if (instance != instance_) change_instance(std::move(instance));
  const auto due = static_cast<std::int64_t>(std::ceil(frame.start_s * clock_hz_));
  for (;;) {
    const auto sample_of = [](EventQueue& queue) {
      return queue.front() != nullptr ? queue.front()->sample
                                      : std::numeric_limits<std::int64_t>::max();
    };
    EventQueue& earliest = *std::ranges::min_element(queues_, {}, sample_of);
    if (sample_of(earliest) > due) break;
    play(*earliest.front());
    earliest.pop();
  }
  // CV inputs and MIDI files also select these, and their events are not copied.
  control_engine_->receive(ControlCommand{CommandType::bank, frame.selection.bank}, frame.start_s);
  control_engine_->receive(ControlCommand{CommandType::bone, frame.selection.bone}, frame.start_s);
  values_ = instance_->program().rig.rest();
  control_engine_->apply(values_, frame.start_s, std::max(frame.start_s - frame_.start_s, 0.0));
  control_engine_->transport().clear();
  frame_ = std::move(frame);
}

std::vector<SavedState::Override> StateTracker::overridden() const {
  constexpr ParamId bpm = param_id("tempo.bpm");
  const Program& program = instance_->program();
  const ParamTable& params = program.rig.params();
  const Values& rest = program.rig.rest();
  const ParamOverrides& overrides = control_engine_->overrides();
  std::vector<ParamId> animated = animated_ids(program.rig, program.motion);
  std::ranges::sort(animated);

  // A tapped or clocked tempo bypasses the control engine.
  const bool has_steady_tempo = std::ranges::count(automated_ids(program), bpm) == 0;
  std::vector<SavedState::Override> overridden;
  if (has_steady_tempo && frame_.beat_position.bpm > 0 &&
      std::abs(frame_.beat_position.bpm - rest[bpm]) > 1e-4)
    overridden.push_back({params.path(bpm), frame_.beat_position.bpm});
  for (const ParamId id : overrides.touched()) {
    const double total = std::clamp<double>(overrides.total(id), -spec::vast, spec::vast);
    const bool is_kept_apart =
        (id == bpm && has_steady_tempo) || id == param_id("keys.run") || id == param_id("keys.at");
    if (is_kept_apart || total == rest[id]) continue;
    const bool adds = std::ranges::binary_search(animated, id) && overrides.base(id) == rest[id];
    overridden.push_back({params.path(id), adds ? total - rest[id] : total, adds});
  }
  return overridden;
}

SavedState StateTracker::saved_state() const {
  const std::scoped_lock lock(mutex_);
  SavedState saved_state{.overridden = overridden(),
                         .selection = frame_.selection,
                         .clock = {.beats = frame_.beat_position.beats,
                                   .beats_run = frame_.beat_position.running,
                                   .key_time = frame_.key_time,
                                   .keys_run = frame_.values[param_id("keys.run")] != 0,
                                   .tape = frame_.tape,
                                   .recording = frame_.recording}};
  for (std::size_t bone = 0; bone < frame_.armed.size(); ++bone) {
    if (frame_.armed[bone] != 0)
      saved_state.armed.push_back(instance_->program().rig.bones()[bone].name);
  }
  return saved_state;
}

}  // namespace animac
