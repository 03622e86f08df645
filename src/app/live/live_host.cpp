#include "app/live/live_host.hpp"

#include <fmt/format.h>

#include <utility>

namespace animac {

LiveHost::LiveHost(const LoadedConfig& loaded, Ended ended)
    : ended_(std::move(ended)),
      devices_(std::make_unique<AudioDevices>(loaded.plan, loaded.first.program)),
      audio_processor_(loaded.first.program, devices_->output()),
      programs_(loaded.config.play.tape.program, loaded.first, processor_, messages_,
                loaded.config.play.blender),
      controllers_(loaded.plan, processor_, programs_, messages_) {
  const std::scoped_lock lock(change_mutex_);
  start(loaded, loaded.plan.state);
}

void LiveHost::change(const LoadedConfig& loaded) {
  std::unique_lock lock(change_mutex_);
  const bool keeps_audio =
      phase_ == Phase::open && devices_->reuse_for(loaded.plan, loaded.first.program);
  lock.unlock();
  if (keeps_audio) {
    for (output_->pause(); !output_->is_paused() && !has_ended();)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  } else {
    close_audio();
  }

  lock.lock();
  if (has_ended()) throw Error("the show has ended", "");
  stop_media();
  if (!keeps_audio) devices_ = std::make_unique<AudioDevices>(loaded.plan, loaded.first.program);
  ProcessorState state = loaded.plan.state;
  if (loaded.config.keeps_controls) state.controls = processor_.save().controls;
  start(loaded, std::move(state));
}

void LiveHost::close_audio() {
  if (Phase was = Phase::open;
      !phase_.compare_exchange_strong(was, Phase::closed) && was == Phase::ended)
    return;
  playback_->request_stop();
  playback_->wait();
  stop_media();
  processor_.disconnect();
  devices_->close();
}

void LiveHost::start(const LoadedConfig& loaded, ProcessorState state) {
  const PlayPlan& plan = loaded.plan;
  const Program& program = loaded.first.program;
  trackers_.configure(loaded.config.play.vmc);
  for (std::string& fault : trackers_.open_if_free(plan.saved_vmc))
    messages_.warn(std::move(fault));
  auto media =
      std::make_unique<LiveMedia>(plan, loaded.first, *devices_, processor_.output(), messages_);
  TapeMachine& machine = media->machine();
  EnginePorts ports = media->ports();
  ports.notifications = &notifications_.queue();
  ports.bodies = &trackers_.bodies();
  // The old media must last until the processor has let go of them.
  programs_.restart(loaded.config.play.tape.program, loaded.first,
                    {devices_->output(), machine.start_s(), ports, std::move(state)},
                    devices_->playback_rate_hz(), machine.reel_rigs());
  media_ = std::move(media);
  controllers_.configure(plan);
  processor_.output().set_lead(plan.lead_s);

  devices_->connect_inputs(
      ports, [&machine](std::span<const float> samples) { machine.receive(samples); });
  inputs_decided_ = media_->has_sound();
  const bool uses_inputs =
      devices_->input_count() > 0 && (ports.live_sound != nullptr || plan.tape.record);
  if (plan.tape.input || (!inputs_decided_ && (plan.input_device || uses_inputs))) open_inputs();
  rounds_ = 0;
  housekeeping();  // which may want the inputs too
  const double monitor_latency_s = devices_->open_monitor();
  const DuplexInputs inputs = devices_->scope_inputs();
  periodic_thread_.emplace([this] { housekeeping(); });
  disk_thread_.emplace([this] { media_->service(processor_, programs_); });

  processor_.output().prime();
  if (phase_ == Phase::closed) {
    open_output(plan, inputs);
  } else {
    changed_at_s_ = playback_->status().played_s;
    output_->resume(media_->source());
  }
  // A control change waits half a frame, on average, for the next frame to start.
  const double wait_s = 0.5 / program.rig.rest()[param_id("clock.refresh")];
  round_trip_s_ = std::max(playback_->latency_s(), monitor_latency_s) + wait_s;
  update_latency();
  media_->allow_recording();
  if (plan.was_recording && ports.deck == nullptr)
    sender_.push(Event{processor_.now(), ControlCommand{CommandType::record, 0, 1}});
}

void LiveHost::open_output(const PlayPlan& plan, const DuplexInputs& inputs) {
  output_ =
      std::make_unique<PausableOutput>(processor_.output(), media_->source(),
                                       media_->ports().monitor_output, &processor_.note_clock());
  const auto darken = [this] {
    audio_processor_.fade_out();
    return processor_.output().is_dark() || output_->is_paused();
  };
  const double count_in_s = media_->machine().count_in_s();
  changed_at_s_ = 0;
  phase_ = Phase::open;
  try {
    playback_ = std::make_unique<Playback>(
        *output_, devices_->output_target(),
        Playback::Hooks{darken, std::bind_front(&LiveHost::end, this)},
        plan.seconds ? std::optional(*plan.seconds + count_in_s) : std::nullopt, inputs);
  } catch (...) {
    phase_ = Phase::closed;
    throw;
  }
}

void LiveHost::stop_media() {
  periodic_thread_.reset();
  disk_thread_.reset();
  devices_->disconnect_inputs();
  processor_.output().settle();  // the stream may have ended halfway through a frame
  try {
    media_->finish(processor_);
    notifications_.service();  // a scene may have been stored at the last moment
  } catch (const std::exception& error) {
    messages_.warn(error.what());
  }
}

// Not left to the destructor, which a stuck view may never reach: a JACK client that ends without
// closing stalls the server for everyone else.
void LiveHost::end(const std::string& error) {
  if (Phase open = Phase::open; !phase_.compare_exchange_strong(open, Phase::ended)) return;
  {
    const std::scoped_lock lock(change_mutex_);
    stop_media();
    controllers_.close();
    devices_->close();
    programs_.close_videos();
  }
  if (ended_) ended_(error);
}

void LiveHost::open_inputs() {
  inputs_decided_ = true;
  devices_->open_inputs();
}

void LiveHost::update_latency() noexcept {
  media_->machine().set_latency(round_trip_s_ + processor_.output().lead_s());
}

void LiveHost::housekeeping() {
  update_latency();
  try {
    programs_.update();
    notifications_.service();
    midi_learn().service();
    if (rounds_++ % 8 != 0) return;
    if (const std::optional<std::string> device = devices_->take_stopped_device())
      messages_.warn(fmt::format(
          "the sound on \"{}\" has stopped; to get it back, quit and `animac play --resume`",
          *device));
    programs_.reload_if_saved();
    const ProgramStatus status = programs_.status();
    controllers_.open_joysticks(status.has_joystick);
    if (!inputs_decided_ && (status.listens || media_->machine().wants_inputs())) open_inputs();
  } catch (const std::exception& error) {
    messages_.warn(error.what());
  }
}

}  // namespace animac
