#include "app/calibrate/calibration.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/calibrate/save.hpp"
#include "app/files/load_program.hpp"
#include "app/files/settings_files.hpp"
#include "app/playback/saved_setup.hpp"
#include "media/output_file.hpp"
#include "platform/stop_signals.hpp"

namespace animac {
namespace {

// Finds every error that it can before the user has spent any time, or a device is opened.
CalibrateRequest checked(CalibrateRequest request) {
  if (request.virtual_only && request.play.device) {
    throw UsageError("--virtual opens no sound card", "leave out either it or --device");
  }
  load_output(request.play.signal);
  if (!request.output) {
    if (request.overwrite)
      throw UsageError("--overwrite is for -o", "name a file, or leave it out");
    saved_setup_path();
    return request;
  }
  const OutputFile trial(*request.output, unless_overwriting(Replace::nothing, request.overwrite));
  return request;
}

}  // namespace

Calibration::PatternPlayer::PatternPlayer(const OutputTarget& output_target,
                                          const OutputSetup& output, Ended ended)
    : steps(output.profile, output.routing.can_blank()),
      signal({output.rate_hz, output.routing, steps.playing_profile()}),
      playback(signal, output_target,
               {[this] { return signal.darken(); },
                [ended = std::move(ended)](const std::string& error) {
                  if (ended && (stop_requested() || !error.empty())) ended(error);
                }}) {}

Calibration::Calibration(CalibrateRequest request, Ended ended)
    : request_(checked(std::move(request))),
      ended_(std::move(ended)),
      scope_faults_(request_.imitate ? std::optional(parse_scope_faults(*request_.imitate))
                                     : std::nullopt),
      sound_(request_.virtual_only ? nullptr : std::make_unique<AudioSystem>()),
      wizard_(
          sound_ ? sound_->devices() : std::vector<AudioDevice>{},
          [this](const AudioDevice& device, int channels) {
            return sound_->rates_hz(device, channels);
          },
          request_.play, earlier_setup()) {
  // The saved set-up and its profile have been read by now.
  if (request_.output) check_replaceable(*request_.output, Replace::anything);
  if (sound_ && sound_->devices().empty()) {
    notice_ = "No sound card was found, so this is practice on the virtual scope.";
  }
}

// A broken saved set-up must not prevent making a new one.
SavedSetup Calibration::earlier_setup() {
  try {
    SavedSetup saved = load_saved_setup();
    device_was_saved_ = saved.device.has_value();
    if (request_.fresh) return {};
    plan_play({}, saved);
    return saved;
  } catch (const Error& error) {
    notice_ = fmt::format("Starting afresh, because of {}", error.what());
    return {};
  }
}

bool Calibration::running() const noexcept {
  return !has_quit_ && (player_ ? player_->playback.playing() : !stop_requested());
}

void Calibration::press(CalibrationKey press) {
  notice_.clear();
  if (confirming_quit_) {
    has_quit_ = press == CalibrationKey::accept || press == CalibrationKey::quit;
    if (press == CalibrationKey::back) confirming_quit_ = false;
  } else if (!player_) {
    has_quit_ = press == CalibrationKey::quit;
    wizard_.press(press);
    if (wizard_.step() == OutputWizard::Step::done) start();
  } else if (press == CalibrationKey::quit) {
    confirming_quit_ = true;
  } else if (player_->steps.step() == CalibrationSteps::Step::done &&
             press != CalibrationKey::back) {
    choice_ = moved(choice_, 2, press);
    if (press == CalibrationKey::accept) save(adopts(choice_));
  } else if (player_->steps.press(press)) {
    saved_ = false;
  } else {
    player_.reset();
    wizard_.press(CalibrationKey::back);
    if (wizard_.output_target().device)
      notice_ = "The signal has stopped: turn the intensity down.";
  }
  if (player_) player_->signal.show(player_->steps.pattern(), player_->steps.playing_profile());
}

void Calibration::start() {
  try {
    player_ = std::make_unique<PatternPlayer>(wizard_.output_target(), wizard_.output(), ended_);
  } catch (const Error& error) {
    wizard_.press(CalibrationKey::back);
    notice_ = error.what();
  }
}

void Calibration::finish() {
  if (player_) player_->playback.finish();
}

Routing Calibration::routing() const {
  Routing routing = wizard_.output().routing;
  if (player_->steps.blanks()) return routing;
  std::ranges::replace_if(routing.outputs, is_light, Signal::silence);
  return trimmed(routing);
}

// Practice on the virtual scope should not replace a real scope's set-up, so then that choice comes
// second.
bool Calibration::adopts(std::size_t choice) const noexcept {
  return choice == (device_was_saved_ && !wizard_.output_target().device ? 1 : 0);
}

void Calibration::save(bool adopt) {
  const OutputTarget& output_target = wizard_.output_target();
  const ProfileFile file{player_->steps.profile(), routing()};
  try {
    if (request_.output) write_profile_file(*request_.output, file);
    const auto path =
        request_.output ? std::filesystem::path(*request_.output) : save_new_profile(file);
    outcome_ = {"The profile is in " + path.string(), "To use it, give that to --scope."};
    if (adopt) {
      make_default_setup({.device = wizard_.stable_device_name(),
                          .rate_hz = output_target.rate_hz,
                          .buffer_frames = output_target.buffer_frames > 0
                                               ? std::optional(output_target.buffer_frames)
                                               : std::nullopt,
                          .channels = to_string(routing())},
                         path);
      outcome_.back() = fmt::format("animac play now uses it, on {}.", output_target.name());
    }
    saved_ = confirming_quit_ = true;
  } catch (const Error& error) {
    notice_ = error.what();
  }
}

CalibrationPage Calibration::page() const {
  if (confirming_quit_) return quit_page();
  const bool saving = player_ && player_->steps.step() == CalibrationSteps::Step::done;
  CalibrationPage page = !player_ ? wizard_.page() : saving ? saving_page() : player_->steps.page();
  page.keys.insert(page.keys.end(),
                   {{"enter", saving ? "save" : "go on"}, {"b", "back"}, {"q", "quit"}});
  if (!notice_.empty()) page.notice = notice_;
  return page;
}

CalibrationPage Calibration::saving_page() const {
  const OutputTarget& output_target = wizard_.output_target();
  CalibrationPage page{
      .title = "Save",
      .paragraphs = {fmt::format("For {}: {} at {} Hz.", output_target.name(), to_string(routing()),
                                 output_target.rate_hz),
                     request_.output ? "The profile goes to " + *request_.output
                                     : "The profile gets a new file, and earlier ones stay."},
      .chosen = choice_,
      .keys = {{"up down", "choose"}}};
  for (const std::size_t choice : {0U, 1U}) {
    page.choices.emplace_back(adopts(choice) ? "Save, and use from now on"
                                             : "Save the profile only");
  }
  return page;
}

CalibrationPage Calibration::quit_page() const {
  return {.title = saved_ ? "Saved" : "Quit without saving?",
          .paragraphs = saved_ ? outcome_ : std::vector<std::string>{},
          .keys = {{"enter", "quit"}, {"b", "back"}},
          .notice = wizard_.output_target().device
                        ? "Turn the intensity down first. Once the signal stops the beam stands "
                          "still, and can burn the tube."
                        : ""};
}

ScreenSetup Calibration::picture_setup() const {
  const OutputSetup& output = wizard_.output();
  if (picture_is_ideal()) return {.rate_hz = output.rate_hz};
  // By default the virtual scope would undo the profile, and adjustments would be invisible.
  return virtual_scope(output, scope_faults_.value_or(ScopeFaults{}));
}

std::span<const float> Calibration::take_samples() {
  if (!player_) return {};
  const std::span<const float> played = player_->playback.take_samples();
  if (!picture_is_ideal()) return played;
  ideal_.clear();
  for (const BeamPoint& spot :
       draw_test_pattern(player_->steps.pattern(), wizard_.output().rate_hz)) {
    ideal_.insert(ideal_.end(), {spot.x, spot.y, spot.light});
  }
  return ideal_;
}

}  // namespace animac
