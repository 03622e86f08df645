#include "app/calibrate/calibration.hpp"

#include <fmt/core.h>

#include <utility>

#include "platform/stop_signals.hpp"
#include "media/output_file.hpp"
#include "app/calibrate/save.hpp"
#include "app/playback/saved_setup.hpp"

namespace animac {
namespace {

// Finds every fault that it can before the user has spent any time, or a card is touched.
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

Calibration::Show::Show(const Outlet& outlet, const OutputSetup& output, Ended ended)
    : steps(output.profile, output.routing.can_blank()),
      signal({output.rate_hz, output.routing, steps.playing_profile()}),
      playback(signal, outlet,
               {[this] { return signal.darken(); },
                [ended = std::move(ended)](const std::string& fault) {
                  if (ended && (stop_requested() || !fault.empty())) ended(fault);
                }}) {}

Calibration::Calibration(CalibrateRequest request, Ended ended)
    : request_(checked(std::move(request))),
      ended_(std::move(ended)),
      imitation_(request_.imitate ? std::optional(parse_imitation(*request_.imitate))
                                  : std::nullopt),
      sound_(request_.virtual_only ? nullptr : std::make_unique<SoundSystem>()),
      cabling_(
          sound_ ? sound_->cards() : std::vector<SoundCard>{},
          [this](const SoundCard& card, int channels) { return sound_->rates_hz(card, channels); },
          request_.play, earlier_setup()) {
  // The saved set-up and its profile have been read by now.
  if (request_.output) check_replaceable(*request_.output, Replace::anything);
  if (sound_ && sound_->cards().empty()) {
    notice_ = "No sound card was found, so this is practice on the virtual scope.";
  }
}

// A faulty one must not stand in the way of making another.
SavedSetup Calibration::earlier_setup() {
  try {
    const SavedSetup saved = load_saved_setup();
    card_was_saved_ = saved.device.has_value();
    if (request_.fresh) return {};
    plan_play({}, saved);
    return saved;
  } catch (const Error& error) {
    notice_ = fmt::format("Starting afresh, because of {}", error.what());
    return {};
  }
}

bool Calibration::running() const noexcept {
  return !left_ && (show_ ? show_->playback.playing() : !stop_requested());
}

void Calibration::press(Press press) {
  notice_.clear();
  if (leaving_) {
    left_ = press == Press::accept || press == Press::quit;
    if (press == Press::back) leaving_ = false;
  } else if (!show_) {
    left_ = press == Press::quit;
    cabling_.press(press);
    if (cabling_.step() == CalibrationCabling::Step::done) start();
  } else if (press == Press::quit) {
    leaving_ = true;
  } else if (show_->steps.step() == CalibrationSteps::Step::done && press != Press::back) {
    choice_ = moved(choice_, 2, press);
    if (press == Press::accept) save(adopts(choice_));
  } else if (show_->steps.press(press)) {
    saved_ = false;
  } else {
    show_.reset();
    cabling_.press(Press::back);
    if (cabling_.outlet().card) notice_ = "The signal has stopped: turn the intensity down.";
  }
  if (show_) show_->signal.show(show_->steps.pattern(), show_->steps.playing_profile());
}

void Calibration::start() {
  try {
    show_ = std::make_unique<Show>(cabling_.outlet(), cabling_.output(), ended_);
  } catch (const Error& error) {
    cabling_.press(Press::back);
    notice_ = error.what();
  }
}

void Calibration::finish() {
  if (show_) show_->playback.finish();
}

Routing Calibration::routing() const {
  Routing routing = cabling_.output().routing;
  if (show_->steps.blanks()) return routing;
  std::ranges::replace_if(routing.outputs, is_light, Signal::silence);
  return trimmed(routing);
}

// Practice should not displace a real scope's set-up, so then that way comes second.
bool Calibration::adopts(std::size_t choice) const noexcept {
  return choice == (card_was_saved_ && !cabling_.outlet().card ? 1 : 0);
}

void Calibration::save(bool adopt) {
  const Outlet& outlet = cabling_.outlet();
  const ProfileFile file{show_->steps.profile(), routing()};
  try {
    if (request_.output) write_profile_file(*request_.output, file);
    const auto path =
        request_.output ? std::filesystem::path(*request_.output) : keep_profile(file);
    outcome_ = {"The profile is in " + path.string(), "To use it, give that to --scope."};
    if (adopt) {
      adopt_setup({.device = cabling_.lasting_name(),
                   .rate_hz = outlet.rate_hz,
                   .buffer_frames = outlet.buffer_frames > 0 ? std::optional(outlet.buffer_frames)
                                                             : std::nullopt,
                   .channels = to_string(routing())},
                  path);
      outcome_.back() = fmt::format("animac play now uses it, on {}.", outlet.name());
    }
    saved_ = leaving_ = true;
  } catch (const Error& error) {
    notice_ = error.what();
  }
}

CalibrationPage Calibration::page() const {
  if (leaving_) return leaving_page();
  const bool saving = show_ && show_->steps.step() == CalibrationSteps::Step::done;
  CalibrationPage page = !show_ ? cabling_.page() : saving ? saving_page() : show_->steps.page();
  page.keys.insert(page.keys.end(),
                   {{"enter", saving ? "save" : "go on"}, {"b", "back"}, {"q", "quit"}});
  if (!notice_.empty()) page.notice = notice_;
  return page;
}

CalibrationPage Calibration::saving_page() const {
  const Outlet& outlet = cabling_.outlet();
  CalibrationPage page{
      .title = "Save",
      .paragraphs = {fmt::format("For {}: {} at {} Hz.", outlet.name(), to_string(routing()),
                                 outlet.rate_hz),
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

CalibrationPage Calibration::leaving_page() const {
  return {.title = saved_ ? "Saved" : "Quit without saving?",
          .paragraphs = saved_ ? outcome_ : std::vector<std::string>{},
          .keys = {{"enter", "quit"}, {"b", "back"}},
          .notice = cabling_.outlet().card
                        ? "Turn the intensity down first. Once the signal stops the beam stands "
                          "still, and can burn the tube."
                        : ""};
}

ScreenSetup Calibration::picture_setup() const {
  const OutputSetup& output = cabling_.output();
  if (picture_is_ideal()) return {.rate_hz = output.rate_hz};
  // Left to itself the virtual scope would undo the profile, and no key would show.
  return virtual_scope(output, imitation_.value_or(Imitation{}));
}

std::span<const float> Calibration::take_samples() {
  if (!show_) return {};
  const std::span<const float> played = show_->playback.take_samples();
  if (!picture_is_ideal()) return played;
  ideal_.clear();
  for (const Spot& spot : draw_test_pattern(show_->steps.pattern(), cabling_.output().rate_hz)) {
    ideal_.insert(ideal_.end(), {spot.x, spot.y, spot.light});
  }
  return ideal_;
}

}  // namespace animac
