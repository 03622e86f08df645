#include "app/live/live_app.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/inspect/check.hpp"
#include "app/live/tape_changes.hpp"
#include "core/base/message_format.hpp"
#include "devices/sound/driver_thread.hpp"
#include "devices/sound/sound_server.hpp"
#include "platform/realtime.hpp"
#include "platform/stop_signals.hpp"

namespace animac {
namespace {

void ignore_warnings(std::span<const Diagnostic> /*warnings*/) {}

void warn_of_other_programs(const std::optional<AudioDevice>& card, MessageQueue& messages) {
  if constexpr (has_sound_servers) {
    if (!card || !card->is_behind_server()) return;
    for (const std::string& program : other_programs_on(*card)) {
      messages.warn(fmt::format(
          "the sound of {} is being mixed into X and Y; stop it, or move it to another card",
          in_quotes(program)));
    }
  }
}

void warn_of_unheard_sound(const LoadedConfig& loaded, LiveHost& host) {
  const bool has_songs = loaded.first.show && loaded.first.show->has_songs();
  if (!host.lacks_sound_output() || !(host.has_sound() || has_songs)) return;
  host.messages().warn(fmt::format(
      "{} has no output, give --monitor DEVICE or add sound to the channels; in the window, choose "
      "Loudspeakers under Set-up",
      loaded.plan.backing.sound.value_or(host.has_sound() ? "the tape's sound"
                                                          : "the show's music")));
}

}  // namespace

LiveApp::LiveApp(LiveConfig config, WarningSink warn, LiveHost::Ended ended, RecoveryHooks recovery)
    : warn_(std::move(warn)), ended_(std::move(ended)) {
  using Start = LiveConfig::Start;
  const Start start = std::exchange(config.start, Start::fresh);
  const bool warns = start != Start::without_device;
  LoadedConfig loaded =
      load_config(std::move(config), start == Start::fresh, warns ? warn_ : ignore_warnings);
  recovery_ = std::make_unique<Recovery>(std::move(recovery), [this] { return snapshot(); }, warns);
  const auto lock = lock_out_threads();
  const PlayPlan& plan = loaded.plan;
  if (start == Start::fresh || !plan.device) {
    open(std::move(loaded));
    return;
  }
  std::string open_error;
  try {
    if (start == Start::resumed) open_device(loaded);
  } catch (const Error& error) {
    open_error = error.what();
  }
  if (host_) return;
  const Outage outage{*plan.device, plan.start_s, plan.state.timeline, plan.was_recording,
                      loaded.first.name};
  outage_ = outage;
  open_fallback(std::move(loaded));
  if (!open_error.empty()) host_->messages().warn(open_error);
  host_->messages().warn(fmt::format(
      "waiting for \"{}\"; until it is back, this is the virtual scope", outage.device));
}

LiveApp::~LiveApp() {
  watcher_.reset();
  if (!host_) return;
  host_->playback().request_stop();
  host_->playback().wait();
}

// Stops the saving thread until the next `open`, and holds up `end`.
std::unique_lock<std::mutex> LiveApp::lock_out_threads() {
  std::unique_lock lock(mutex_);
  recovery_->stop_saving();
  return lock;
}

void LiveApp::open(LoadedConfig loaded) {
  catch_stop_signals();
  ignore_suspension();
  // A dropped connection must not park a real beam.
  if (loaded.plan.device || outage_) ignore_hangup();
  watcher_.reset();
  // Before the first callback, whose page faults would wait for as long as this takes.
  if (loaded.plan.device) lock_memory();
  if (host_) {
    host_->change(loaded);
  } else {
    host_ = std::make_unique<LiveHost>(loaded, std::bind_front(&LiveApp::end, this));
  }
  MessageQueue& messages = host_->messages();
  for (std::string& warning : loaded.warnings) messages.warn(std::move(warning));
  if (!outage_) warn_of_unheard_sound(loaded, *host_);
  warn_of_other_programs(host_->playback().output_target().device, messages);
  config_ = std::move(loaded.config);
  plan_ = std::move(loaded.plan);
  if (pin_card(config_.play, plan_, host_->playback().output_target()))
    config_.ignores_saved = true;
  ++open_count_;
  recovery_->start_saving(*host_);
}

// Plays on the virtual scope. It opens no device, so that PortAudio initialises afresh when the
// right one is back.
void LiveApp::open_fallback(LoadedConfig loaded, std::chrono::milliseconds first_poll) {
  const PlayPlan wanted = loaded.plan;
  PlayPlan& plan = loaded.plan;
  plan.device = plan.monitor = plan.input_device = plan.record_beam = std::nullopt;
  plan.tape.input.reset();
  plan.was_recording = false;
  open(std::move(loaded));
  watcher_ = std::make_unique<DeviceWatcher>(wanted, host_->messages(), first_poll);
}

// If the monitor or input device will not open, plays without them.
void LiveApp::open_device(LoadedConfig loaded) {
  try {
    open(loaded);
  } catch (const Error& error) {
    PlayPlan& plan = loaded.plan;
    if (!plan.monitor && !plan.input_device) throw;
    if (plan.input_device) plan.tape.input.reset();
    plan.monitor = plan.input_device = std::nullopt;
    open(std::move(loaded));
    host_->messages().warn(std::string(error.what()) + "; playing without the other cards");
  }
}

void LiveApp::end(const std::string& error) {
  const auto lock = lock_out_threads();
  recovery_->save(host_->messages());
  if (!error.empty() && !host_->playback().was_stopped())
    recovery_->restart(host_->messages(), error);
  if (ended_) ended_(error);
}

// The config for resuming from here, with the current controls and the timeline as the audience
// last saw it.
LiveConfig LiveApp::snapshot() const {
  LiveConfig next = config();
  PlayRequest& play = next.play;
  play.is_resumed = true;
  play.was_recording = host_->frame_of(*host_->instance()).recording;
  if (play.signal.seconds == 0.0) play.signal.seconds.reset();
  if (!outage_ || !outage_->timeline) return next;
  play.was_recording |= outage_->was_recording;
  // A later piece of a show cannot go back to before its song began.
  if (const ProgramStatus now = host_->programs().status();
      now.name == outage_->piece || !now.length_s || play.tape.plays()) {
    play.state.timeline = *outage_->timeline;
    play.signal.start_s = outage_->time_s;
  }
  return next;
}

std::string LiveApp::outage_message() const {
  if (!outage_) return "";
  return fmt::format("turn the intensity down: waiting for \"{}\" to come back", outage_->device);
}

bool LiveApp::device_is_back() const noexcept {
  return watcher_ && watcher_->has_found() && !is_over() && !host_->playback().was_stopped();
}

void LiveApp::reconnect() {
  constexpr std::chrono::seconds retry_delay{3};
  if (!device_is_back()) return;
  if (driver_is_lost()) {
    const auto lock = lock_out_threads();
    recovery_->restart(host_->messages(),
                       "the sound system has stopped answering, so animac starts afresh");
  }
  LoadedConfig loaded;
  try {
    loaded = load_config(snapshot(), false, ignore_warnings);
  } catch (const Error& error) {
    watcher_->poll_again(retry_delay);
    return host_->messages().warn(error.what());
  }
  const auto lock = lock_out_threads();
  std::optional<Outage> outage = std::exchange(outage_, std::nullopt);
  try {
    open_device(loaded);
    const OutputTarget& output_target = host_->playback().output_target();
    host_->messages().info(
        fmt::format("back on {} at {} Hz", output_target.name(), output_target.rate_hz));
  } catch (const Error& error) {
    outage_ = std::move(outage);
    if (host_->has_ended()) return;
    open_fallback(std::move(loaded), retry_delay);
    host_->messages().warn(error.what());
  }
}

bool LiveApp::is_over() const noexcept {
  return calibration_ ? stop_requested() : !host_ || !host_->playback().playing();
}

bool LiveApp::runs_without_view() const {
  return plan_.device || outage_ || plan_.monitor || plan_.record_beam || plan_.seconds ||
         (host_ && host_->frame_of(*host_->instance()).recording);
}

// Adjusted so that starting on it neither overwrites these files nor starts a take unasked.
LiveConfig LiveApp::config() const {
  LiveConfig config = config_;
  PlayRequest& play = config.play;
  play.learn.clear();
  play.is_resumed = play.was_recording = false;
  config.keeps_controls = true;
  play.tape.count_in.reset();
  play.tape.overwrite = false;
  play.tape.standby = play.tape.record.has_value();
  for (std::optional<std::string>* file : {&play.tape.record, &play.record_beam}) {
    if (*file) *file = first_unused_path(**file).string();
  }
  play.tape.program = host_->programs().request();
  play.vmc = host_->trackers().flags();
  const Frame frame = host_->frame_of(*host_->instance());
  play.state = host_->save();
  play.signal.start_s =
      std::clamp(frame.tape.present ? frame.tape.time_s : frame.start_s, 0.0, max_time_s);
  if (play.signal.seconds)
    play.signal.seconds = std::max(*play.signal.seconds - host_->played_s(), 0.0);
  return config;
}

void LiveApp::reopen(LiveConfig config) {
  if (outage_) return open_fallback(load(std::move(config)));
  try {
    open(load(config));
  } catch (const Error& error) {
    config.is_virtual = true;
    config.play.monitor.reset();
    config.play.input_device.reset();
    config.play.tape.input.reset();
    open(load(std::move(config)));
    host_->messages().warn(std::string(error.what()) + "; this is the virtual scope");
  }
}

void LiveApp::change(LiveConfig config) {
  LoadedConfig loaded = load(std::move(config));
  if (loaded.plan.tape.plays())
    TapeReader(find_reels(loaded.plan.tape.program.tape))
        .assign_bone_names(loaded.first.program.rig);
  const BackingTracks opens(loaded.plan.backing);
  LiveConfig before = this->config();
  const auto lock = lock_out_threads();
  std::optional<Outage> outage = outage_;
  try {
    if (outage_ && loaded.plan.device == outage_->device) {
      outage_->timeline.reset();
      return open_fallback(std::move(loaded));
    }
    outage_.reset();
    open(std::move(loaded));
  } catch (const Error&) {
    outage_ = std::move(outage);
    if (!host_->has_ended()) reopen(std::move(before));
    throw;
  }
}

void LiveApp::change_from_start(LiveConfig config) {
  config.play.signal.start_s = 0;
  config.play.state.timeline.clear();
  change(std::move(config));
}

void LiveApp::open_file(const std::string& path, std::size_t entry) {
  LiveConfig next = config();
  TapeRequest& tape = next.play.tape;
  const FileKind kind = kind_of_file(path);
  if (kind == FileKind::rig || kind == FileKind::show || kind == FileKind::map) {
    if (kind == FileKind::map) {
      tape.program.maps.push_back(path);
    } else {
      tape.program = {.rig = path,
                      .maps = tape.program.maps,
                      .entry = entry,
                      .use_sidecars = true,
                      .tape = tape.program.tape,
                      .draft = tape.program.draft,
                      .still = tape.program.still};
    }
    return host_->programs().replace(tape.program);
  }
  if (kind == FileKind::script) {
    tape.program.script = path;
    if (tape.program.tape.empty()) tape.program.rig.clear();
    return host_->programs().replace(tape.program);
  }
  if (kind == FileKind::setup)
    throw Error({path}, "this is a saved set-up", "choose its card under Set-up");
  if (kind >= FileKind::drawing)
    throw Error({path}, "this is artwork or motion capture", "import it first");
  if (host_->frame_of(*host_->instance()).recording)
    throw Error({path}, "opening this would end the recording", "stop that first");
  if (kind == FileKind::profile) {
    next.play.signal.scope = path;
    return change(std::move(next));
  }
  if (kind == FileKind::midi) next.play.backing.midi_file = path;
  std::optional<PlayRequest> before = tape.plays() ? before_tape_ : std::optional(next.play);
  if (kind == FileKind::tape) put_on_tape(next, path, before_tape_, *host_);
  change_from_start(std::move(next));
  if (kind == FileKind::tape) before_tape_ = std::move(before);
}

void LiveApp::eject() {
  LiveConfig next = config();
  take_off_tape(next, before_tape_, *host_);
  change_from_start(std::move(next));
  before_tape_.reset();
}

void LiveApp::calibrate() {
  LiveConfig before = config();
  const auto lock = lock_out_threads();
  watcher_.reset();
  host_->close_audio();
  if (host_->has_ended()) return;
  config_ = std::move(before);
  try {
    CalibrateRequest request;
    request.play.device = config_.play.device;
    calibration_ = std::make_unique<Calibration>(std::move(request), ended_);
  } catch (const Error&) {
    reopen(config_);
    throw;
  }
}

// If the calibration was saved, playing resumes with the new set-up.
void LiveApp::end_calibration(bool resume_playing) {
  const std::unique_ptr<Calibration> calibration = std::move(calibration_);
  std::vector<std::string> pending_messages = calibration->outcome();
  try {
    calibration->finish();
  } catch (const Error& error) {
    pending_messages.emplace_back(error.what());
  }
  const auto lock = lock_out_threads();
  if (!resume_playing) return host_.reset();
  LiveConfig next = config_;
  if (calibration->has_saved()) {
    PlayRequest& play = next.play;
    play.device.reset();
    play.buffer_frames.reset();
    play.signal.channels.reset();
    play.signal.scope.reset();
    play.signal.rate_hz.reset();
    next.ignores_saved = false;
    outage_.reset();
  }
  reopen(std::move(next));
  for (std::string& line : pending_messages) host_->messages().info(std::move(line));
}

}  // namespace animac
