#include "app/live/live_media.hpp"

namespace animac {
namespace {

TapeMachine::Setup machine_setup(const PlayPlan& plan, const Program& program,
                                 const AudioDevices& devices) {
  const bool has_deck = plan.tape.plays() || plan.tape.input;
  const int wanted = plan.tape.input ? 0 : std::max(inputs_used(program), 2);
  return {.start_s = has_deck ? plan.start_s : plan.state.time_s().value_or(plan.start_s),
          .seconds = plan.seconds ? std::optional(*plan.seconds / plan.slow) : std::nullopt,
          .sound = plan.backing.sound,
          .playback_rate_hz = devices.playback_rate_hz(),
          .live = true,
          .inputs = devices.input_count(),
          .input_rate_hz = devices.input_rate_hz(),
          .sound_inputs = plan.slow > 1 ? 0 : std::min(wanted, devices.input_count())};
}

}  // namespace

LiveMedia::LiveMedia(const PlayPlan& plan, const LoadedProgram& first, AudioDevices& devices,
                     AudioSource& beam, MessageQueue& messages)
    : source_(beam),
      messages_(messages),
      has_song_(plan.backing.sound.has_value()),
      backing_(backing_for(plan.tape, plan.backing)),
      machine_(plan.tape, first.program, machine_setup(plan, first.program, devices), messages),
      ports_(machine_.add_ports(
          backing_.engine_ports(devices.playback_rate_hz(), machine_.start_s()))) {
  if (!plan.state.timeline.empty()) ports_.preroll = nullptr;  // the state has what it would give
  if (!has_sound()) {
    ports_.sound = devices.inputs();
    // Outputs that were wired for the pieces' songs must not carry a microphone between them.
    if (devices.playback_rate_hz() && !plan.tape.input && !(first.show && first.show->has_songs()))
      ports_.live_sound = devices.monitor_inputs();
  }
  if (MonitorOutput* monitor = devices.monitor_output())
    ports_.monitor_output = &monitor->resampler();
  if (!plan.record_beam) return;
  const Routing& routing = devices.output().routing;
  const RecordingFormat format{devices.output_target().rate_hz, routing.channels(),
                               machine_.start_s(), "animac beam: " + to_string(routing)};
  beam_ = std::make_unique<BeamRecorder>(beam, *plan.record_beam, format, plan.tape.overwrite,
                                         messages);
}

void LiveMedia::service(SharedProcessor& processor, ProgramManager& programs) {
  try {
    backing_.prefetch();
    machine_.feed_deck();
    programs.prefetch();
    if (may_record_) machine_.record(processor);
  } catch (const std::exception& error) {
    messages_.warn(error.what());
  }
}

void LiveMedia::finish(SharedProcessor& processor) {
  if (!may_record_.exchange(false)) return;
  if (beam_) beam_->finish();
  machine_.finish(processor);
}

}  // namespace animac
