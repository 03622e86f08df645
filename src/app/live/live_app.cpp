#include "app/live/live_app.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/message_format.hpp"
#include "app/files/load_program.hpp"
#include "app/inspect/check.hpp"
#include "devices/sound/driver_thread.hpp"
#include "devices/sound/sound_server.hpp"
#include "media/midi_file.hpp"
#include "platform/stop_signals.hpp"

namespace animac {
namespace {

// A song or a take may have been on the very hub that took the card with it.
void drop_lost_files(PlayPlan& plan, std::vector<std::string>& troubles) {
  const auto drop_unless = [&](std::optional<std::string>& file, const auto& check) {
    try {
      if (file) check(*file);
    } catch (const Error& error) {
      troubles.push_back(fmt::format("{}; the show goes on without it", error.what()));
      file.reset();
    }
  };
  drop_unless(plan.backing.sound, [](const std::string& file) { open_sound(file); });
  drop_unless(plan.backing.midi_file, [](const std::string& file) { read_midi_file(file); });
  const auto check_writable = [&](const std::string& file) {
    check_recordable(file, plan.tape.overwrite);
  };
  drop_unless(plan.record_beam, check_writable);
  const bool had_take = plan.tape.record.has_value();
  drop_unless(plan.tape.record, check_writable);
  if (had_take && !plan.tape.record && plan.saved_state) plan.saved_state->clock.recording = false;
}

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

}  // namespace

LiveApp::LiveApp(LiveConfig config, std::function<void(std::span<const Diagnostic>)> warn,
                 LiveHost::Ended ended, RecoveryHooks recovery)
    : warn_(std::move(warn)), ended_(std::move(ended)), recovery_(std::move(recovery)) {
  const Start start = config.start;
  Prepared prepared = prepare(std::move(config), start != Start::without_device);
  if (recovery_.save) realtime_.emplace(start != Start::without_device);
  if (start == Start::fresh || !prepared.plan.device) {
    open(std::move(prepared));
    return;
  }
  const Outage outage{*prepared.plan.device, prepared.plan.start_s,
                      prepared.plan.saved_state.value_or(SavedState{}).clock};
  std::string open_error;
  try {
    if (start == Start::resumed) open_device(prepared);
  } catch (const Error& error) {
    open_error = error.what();
  }
  if (host_) return;
  outage_ = outage;
  open_fallback(std::move(prepared));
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

// On first opening this loads the whole set list, so that an error in the last rig is reported
// before the show starts.
LiveApp::Prepared LiveApp::prepare(LiveConfig config, bool warns) const {
  const bool is_first =
      open_count_ == 0 && std::exchange(config.start, Start::fresh) == Start::fresh;
  Prepared prepared;
  PlayRequest& play = config.play;
  ProgramRequest& program = play.tape.program;
  program.use_sidecars = true;
  program.time_s = play.signal.start_s;
  load_last_good(program, true, prepared.first);
  const LoadedProgram& first = prepared.first;
  if (warns) warn_(first.warnings);
  for (std::size_t entry = 0; is_first && entry < first.entries(); ++entry) {
    if (entry == first.entry) continue;
    ProgramRequest other = program;
    other.entry = entry;
    other.tape.clear();
    const LoadedProgram loaded = load_program(other);
    warn_(loaded.warnings);
    program.remember(loaded.texts);
  }

  play.signal.start_s = std::max(play.signal.start_s, first.begin_s);
  if (first.show && is_first) play = with_show(play, *first.show);
  if (std::exchange(config.is_virtual, false)) {
    play.device.reset();
    config.ignores_saved = true;
  }
  check_distinct_files({play.tape.record, play.record_beam}, play.backing.sound);
  prepared.plan = plan_with_last_good(play, config.ignores_saved);
  if (!prepared.plan.error.empty())
    prepared.troubles.push_back(with_last_good(prepared.plan.error));
  if (play.saved_state) drop_lost_files(prepared.plan, prepared.troubles);
  prepared.plan.tracks_state = recovery_.save != nullptr;
  if (warns) warn_(prepared.plan.warnings);
  if (prepared.plan.routing && !first.show)
    check_sent_values(*prepared.plan.routing, first.program.rig);
  prepared.config = std::move(config);
  return prepared;
}

void LiveApp::open(Prepared prepared) {
  catch_stop_signals();
  ignore_suspension();
  // A dropped connection must not park a real beam.
  if (prepared.plan.device || outage_) ignore_hangup();
  const std::scoped_lock lock(open_mutex_);
  host_ =
      std::make_unique<LiveHost>(prepared.config.play.tape.program, prepared.first, prepared.plan,
                                 [this](const std::string& error) { end(error); });
  MessageQueue& messages = host_->messages();
  for (MessageQueue::Item& item : std::exchange(reports_, {}))
    messages.report(std::move(item.text), item.is_warning);
  for (std::string& trouble : prepared.troubles) messages.warn(std::move(trouble));
  if (host_->has_unheard_sound() && !outage_) {
    messages.warn(
        fmt::format("{} has no output, give --monitor DEVICE or add sound to the channels",
                    prepared.plan.backing.sound.value_or("the tape's sound")));
  }
  warn_of_other_programs(host_->playback().output_target().device, messages);
  config_ = std::move(prepared.config);
  plan_ = std::move(prepared.plan);
  if (pin_card(config_.play, plan_, host_->playback().output_target()))
    config_.ignores_saved = true;
  ++open_count_;
  is_open_ = true;
  if (!recovery_.save) return;
  const auto task = [this, rounds = 0U]() mutable {
    if (rounds++ % 25 != 0) return;
    save_state();
    if (realtime_) realtime_->service(*host_);
  };
  autosave_thread_ = std::make_unique<PeriodicThread>(task, std::chrono::milliseconds(20));
}

// Plays on the virtual scope. It opens no device, so that PortAudio initialises afresh when the
// right one is back.
void LiveApp::open_fallback(Prepared prepared, std::chrono::milliseconds first_poll) {
  const PlayPlan wanted = prepared.plan;
  PlayPlan& plan = prepared.plan;
  plan.device = plan.monitor = plan.input_device = plan.record_beam = std::nullopt;
  plan.tape.input.reset();
  if (plan.saved_state) plan.saved_state->clock.recording = false;
  open(std::move(prepared));
  watcher_ = std::make_unique<DeviceWatcher>(wanted, host_->messages(), first_poll);
}

// If the monitor or input device will not open, plays without them.
void LiveApp::open_device(Prepared prepared) {
  try {
    open(prepared);
  } catch (const Error& error) {
    PlayPlan& plan = prepared.plan;
    if (!plan.monitor && !plan.input_device) throw;
    if (plan.input_device) plan.tape.input.reset();
    plan.monitor = plan.input_device = std::nullopt;
    open(std::move(prepared));
    host_->messages().warn(std::string(error.what()) + "; playing without the other cards");
  }
}

void LiveApp::close() {
  watcher_.reset();
  {
    const std::scoped_lock lock(open_mutex_);
    is_open_ = false;
    autosave_thread_.reset();
  }
  if (!host_) return;
  host_->playback().request_stop();
  host_->playback().wait();
  while (auto item = host_->messages().take()) {
    if (item->is_report) reports_.push_back(std::move(*item));
  }
  host_.reset();
}

void LiveApp::end(const std::string& error) {
  const std::scoped_lock lock(open_mutex_);
  if (!is_open_) return;
  autosave_thread_.reset();
  if (recovery_.save) save_state();
  if (!error.empty() && !host_->playback().was_stopped()) restart(error);
  if (ended_) ended_(error);
}

void LiveApp::restart(const std::string& error) {
  if (!recovery_.restart) return;
  realtime_.reset();  // the new process could not reap its helper
  std::vector<std::string> pending_messages;
  while (auto item = host_->messages().take()) pending_messages.push_back(std::move(item->text));
  recovery_.restart(snapshot(), error, std::move(pending_messages));
}

void LiveApp::save_state() {
  try {
    recovery_.save(snapshot());
    save_is_failing_ = false;
  } catch (const std::exception& error) {
    if (!std::exchange(save_is_failing_, true))
      host_->messages().info(fmt::format("{}; --resume will not find this show", error.what()));
  }
}

// The config for resuming from here, with the current overrides and the clock as the audience last
// saw it.
LiveApp::LiveConfig LiveApp::snapshot() const {
  LiveConfig next = config();
  PlayRequest& play = next.play;
  SavedState::Clock& clock = play.saved_state.emplace(host_->saved_state()).clock;
  play.blackout = false;  // it is saved with the overrides
  play.tape.count_in.reset();
  if (play.signal.seconds == 0.0) play.signal.seconds.reset();
  if (outage_ && outage_->clock) {
    const bool is_recording = clock.recording;
    clock = *outage_->clock;
    clock.recording |= is_recording;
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
    const std::scoped_lock lock(open_mutex_);
    autosave_thread_.reset();
    restart("the sound system has stopped answering, so animac starts afresh");
  }
  std::optional<Prepared> prepared;
  std::optional<Outage> outage = outage_;
  try {
    prepared = prepare(snapshot(), false);
    close();
    outage_.reset();
    open_device(*prepared);
    const OutputTarget& output_target = host_->playback().output_target();
    host_->messages().info(
        fmt::format("back on {} at {} Hz", output_target.name(), output_target.rate_hz));
  } catch (const Error& error) {
    if (prepared) {
      outage_ = std::move(outage);
      open_fallback(std::move(*prepared), retry_delay);
    } else {
      watcher_->poll_again(retry_delay);
    }
    host_->messages().warn(error.what());
  }
}

bool LiveApp::is_over() const noexcept {
  return host_ ? !host_->playback().playing() : !calibration_ || stop_requested();
}

bool LiveApp::runs_without_view() const {
  return plan_.device || outage_ || plan_.monitor || plan_.record_beam || plan_.seconds ||
         (host_ && host_->frame_of(*host_->instance()).recording);
}

// Adjusted so that a later host neither overwrites this one's files nor starts a take unasked.
LiveApp::LiveConfig LiveApp::config() const {
  LiveConfig config = config_;
  PlayRequest& play = config.play;
  play.learn.clear();
  play.saved_state.reset();
  play.tape.overwrite = false;
  play.tape.standby = play.tape.record.has_value();
  for (std::optional<std::string>* file : {&play.tape.record, &play.record_beam}) {
    if (*file) *file = first_unused_path(**file).string();
  }
  if (!host_) return config;
  play.tape.program = host_->programs().request();
  const Frame frame = host_->frame_of(*host_->instance());
  play.blackout = frame.values[param_id("beam.blackout")] != 0;
  play.signal.start_s =
      std::clamp(frame.tape.present ? frame.tape.time_s : frame.start_s, 0.0, max_time_s);
  if (play.signal.seconds)
    play.signal.seconds = std::max(*play.signal.seconds - host_->playback().status().played_s, 0.0);
  return config;
}

void LiveApp::reopen(LiveConfig config) {
  if (outage_) return open_fallback(prepare(std::move(config)));
  try {
    open(prepare(config));
  } catch (const Error& error) {
    config.is_virtual = true;
    config.play.monitor.reset();
    config.play.input_device.reset();
    config.play.tape.input.reset();
    open(prepare(std::move(config)));
    host_->messages().warn(std::string(error.what()) + "; this is the virtual scope");
  }
}

void LiveApp::change(LiveConfig config) {
  Prepared prepared = prepare(std::move(config));
  if (prepared.plan.tape.plays())
    TapeReader(find_reels(prepared.plan.tape.program.tape))
        .assign_bone_names(prepared.first.program.rig);
  const BackingTracks opens(prepared.plan.backing);
  LiveConfig before = this->config();
  close();
  std::optional<Outage> outage = outage_;
  try {
    if (outage_ && prepared.plan.device == outage_->device) {
      outage_->clock.reset();
      return open_fallback(std::move(prepared));
    }
    outage_.reset();
    open(std::move(prepared));
  } catch (const Error&) {
    outage_ = std::move(outage);
    reopen(std::move(before));
    throw;
  }
}

// The rig that is playing stays if the tape fits it, and so does a show that has the tape's.
void LiveApp::put_on_tape(const std::string& path, PlayRequest& play) const {
  const TapeReader reader(find_reels({&path, 1}));
  const TapeReader::Reel& reel = reader.reels().front();
  const std::optional<TapeLabel>& label = reel.source.label;
  ProgramRequest program = play.tape.program;
  program.tape = {path};
  program.settings.clear();
  program.arm.clear();
  program.still = false;
  ProgramRequest listed = program;
  listed.entry_name.clear();
  listed.time_s = 0;
  LoadedProgram piece;
  if (label && host_->programs().status().is_show) load_last_good(listed, true, piece);
  if (label && piece.name == label->name) {
    program = std::move(listed);
  } else if (label && reel.lanes.bones() != host_->instance()->program().rig.bone_names()) {
    program = {.maps = program.maps, .tape = program.tape, .last_good = program.last_good};
  }
  play.tape = {.program = std::move(program),
               .record = play.tape.record,
               .standby = play.tape.standby,
               .latency_ms = play.tape.latency_ms};
  // The tape has them where they were, and they would start again from 0.
  if (reader.sound_tracks() > 0) play.backing.sound.reset();
  if (reader.stamp() != 0) play.backing.midi_file.reset();
}

void LiveApp::open_file(const std::string& path) {
  LiveConfig next = config();
  TapeRequest& tape = next.play.tape;
  const FileKind kind = kind_of_file(path);
  if (kind == FileKind::rig || kind == FileKind::show || kind == FileKind::map) {
    if (kind == FileKind::map) {
      tape.program.maps.push_back(path);
    } else {
      tape.program = {.rig = path,
                      .maps = tape.program.maps,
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
    throw Error({path}, "this is artwork or motion capture",
                "make a rig of it with `animac import`, and open that");
  if (host_->frame_of(*host_->instance()).recording)
    throw Error({path}, "opening this would end the recording", "stop that first");
  if (kind == FileKind::profile) next.play.signal.scope = path;
  if (kind == FileKind::midi) next.play.backing.midi_file = path;
  std::optional<PlayRequest> before = tape.plays() ? before_tape_ : std::optional(next.play);
  if (kind == FileKind::tape) put_on_tape(path, next.play);
  if (kind != FileKind::profile) next.play.signal.start_s = 0;
  change(std::move(next));
  if (kind == FileKind::tape) before_tape_ = std::move(before);
}

void LiveApp::eject() {
  LiveConfig next = config();
  PlayRequest& play = next.play;
  ProgramRequest program = play.tape.program;
  if (before_tape_ && (program.rig.empty() || program.rig == before_tape_->tape.program.rig)) {
    const ProgramRequest& before = before_tape_->tape.program;
    if (program.rig.empty()) program.entry_name = before.entry_name;
    if (!program.draft) program.draft = before.draft;
    if (!program.script) program.script = before.script;
    program.rig = before.rig;
    program.settings = before.settings;
  } else if (program.rig.empty() && !program.script) {
    const Provenance made_by = host_->instance()->program().provenance;
    const std::filesystem::path rig = made_by.show.empty() ? made_by.rig : made_by.show;
    std::error_code gone;
    program = {.rig = !rig.has_parent_path() || exists(rig, gone) ? rig.string() : "dancer",
               .maps = program.maps,
               .entry_name = program.entry_name};
  }
  program.tape.clear();
  program.arm.clear();

  ShowFile replaced;
  if (before_tape_) {
    replaced.sound = before_tape_->backing.sound;
    replaced.midi_file = before_tape_->backing.midi_file;
  } else {
    LoadedProgram loaded;
    load_last_good(program, true, loaded);
    replaced = loaded.show.value_or(ShowFile{});
  }
  play.backing = with_show(play.backing, replaced);
  play.tape = {
      .program = std::move(program), .record = play.tape.record, .standby = play.tape.standby};
  play.signal.start_s = 0;
  change(std::move(next));
  before_tape_.reset();
}

void LiveApp::calibrate() {
  LiveConfig before = config();
  close();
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
  if (!resume_playing) return;
  LiveConfig next = config();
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
