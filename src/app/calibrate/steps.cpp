#include "app/calibrate/steps.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/base/maths.hpp"

namespace animac {
namespace {

using Step = CalibrationSteps::Step;
using Deflection = ScopeProfile::Deflection;

constexpr float least_gain = 0.1F;  // keeps the light spread, whatever keys are held down
constexpr float min_z_level = 0.05F;
constexpr float max_offset = 0.5F;
constexpr float gain_with_droop = 0.7F;  // headroom for the droop correction

constexpr std::size_t answer_count = 3;

// Rounded, so that steps there and back cancel and the file reads well.
float tidy(double value) { return static_cast<float>(std::round(value * 1e4) / 1e4 + 0.0); }

void nudge(float& value, float change, float low, float high) {
  if (change != 0) value = tidy(std::clamp(value + change, low, high));
}

// With any more gain, the device would clip the corners of the screen.
float most_gain(const Deflection& axis, float rotation_deg) {
  const double angle = radians(rotation_deg);
  const double reach = std::abs(std::cos(angle)) + std::abs(std::sin(angle));
  const double room = (1 - std::abs(axis.offset)) / reach;
  return tidy(room * (axis.droop_hz > 0 ? gain_with_droop : 1));
}

float z_level(const ScopeProfile::Intensity& z) {
  return std::max(std::abs(z.dark), std::abs(z.full));
}

std::string percent(float share) { return fmt::format("{:.4g}%", 100 * share); }

}  // namespace

CalibrationSteps::CalibrationSteps(const ScopeProfile& start, bool has_z)
    : wanted_(within_limits(start)), first_z_(wanted_.z), has_z_(has_z) {
  for (Deflection* axis : {&wanted_.x, &wanted_.y}) {
    axis->invert = axis->invert != (axis->gain < 0);
    axis->gain = std::abs(axis->gain);
    axis->offset = std::clamp(axis->offset, -max_offset, max_offset);
  }
  if (!applies(step_)) go(1);
}

ScopeProfile CalibrationSteps::profile() const noexcept {
  ScopeProfile profile = wanted_;
  Deflection& x = profile.x;
  Deflection& y = profile.y;
  ScopeProfile::Intensity& z = profile.z;
  const float rotation_deg = profile.rotation_deg;
  for (Deflection* axis : {&x, &y}) {
    if (axis->droop_hz > 0) axis->offset = 0;  // AC coupling would block it
  }
  const float shrink =
      std::min({1.0F, most_gain(x, rotation_deg) / x.gain, most_gain(y, rotation_deg) / y.gain});
  for (Deflection* axis : {&x, &y}) {
    axis->gain = std::max(tidy(axis->gain * shrink), least_gain);
    axis->rest = std::min(axis->rest, most_gain(*axis, 0));
  }

  if (z.droop_hz > 0) {
    // AC coupling passes only the swing, so it is centred, which leaves headroom on both sides.
    z.full = std::clamp(z.full - z.dark, -1.0F, 1.0F) / 2;
    z.dark = -z.full;
  }
  if (!blanks()) z = {.volts = z.volts, .least_volts = z.least_volts};
  return profile;
}

ScopeProfile CalibrationSteps::playing_profile() const noexcept {
  ScopeProfile playing = profile();
  if (!blanks()) playing.z.full = playing.z.dark = 0;
  if (step_ != Step::rest) return playing;

  // The track is square to the outputs, whatever the picture is.
  const auto [x, y] = resting_extents(playing);
  playing.x = {x.half, x.centre, false, playing.x.droop_hz};
  playing.y = {y.half, y.centre, false, playing.y.droop_hz};
  playing.rotation_deg = 0;
  playing.aspect = 1;
  return playing;
}

TestPattern CalibrationSteps::pattern() const noexcept {
  using enum TestPattern;
  constexpr std::array patterns{ring,      thin_sides, band,   column, letter,
                                crosshair, track,      circle, circle};
  return patterns[static_cast<std::size_t>(step_)];
}

bool CalibrationSteps::applies(Step step) const noexcept {
  if (step == Step::z) return has_z_;
  if (step == Step::z_droop || step == Step::z_delay) return blanks();
  if (step == Step::rest) return !blanks();
  if (step == Step::centre) return wanted_.x.droop_hz == 0 || wanted_.y.droop_hz == 0;
  return true;
}

// Moves to the next step that applies, if there is one.
bool CalibrationSteps::go(int direction) noexcept {
  for (int i = static_cast<int>(step_) + direction; i >= 0 && i <= static_cast<int>(Step::done);
       i += direction) {
    if (!applies(static_cast<Step>(i))) continue;
    step_ = static_cast<Step>(i);
    message_.clear();
    if (step_ == Step::z && std::exchange(z_failed_, false)) wanted_.z = first_z_;
    return true;
  }
  return false;
}

bool CalibrationSteps::press(CalibrationKey press) {
  if (press == CalibrationKey::back) return go(-1);
  if (press == CalibrationKey::fine) {
    fine_ = !fine_;
  } else if (press != CalibrationKey::accept) {
    adjust(press);
  } else if (step_ == Step::z) {
    answer(static_cast<ZAnswer>(std::exchange(answer_, 0)));
  } else {
    if (step_ == Step::rest) resize_track(0, 0);  // so that it stays there as the picture shrinks
    go(1);
  }
  return true;
}

void CalibrationSteps::answer(ZAnswer seen) {
  ScopeProfile::Intensity& z = wanted_.z;
  if (seen == ZAnswer::ring) {
    go(1);
  } else if (seen == ZAnswer::cross) {
    std::swap(z.dark, z.full);
    message_ = "Z is now the other way up. Look again.";
  } else if (z.dark * z.full >= 0) {
    // Some tubes blank only below 0 V.
    z.full = std::copysign(z_level(z), z.full - z.dark);
    z.dark = -z.full;
    message_ = "Z now swings to both sides of 0 V. Look again.";
  } else {
    z_failed_ = true;
    go(1);
    message_ = "Z does not blank this tube, so figures will take the route that needs no Z.";
  }
}

void CalibrationSteps::adjust(CalibrationKey press) noexcept {
  const auto notch = [&](CalibrationKey less, CalibrationKey more) {
    return (press == more ? 1.0F : press == less ? -1.0F : 0.0F) * (fine_ ? 0.2F : 1);
  };
  const float across = notch(CalibrationKey::left, CalibrationKey::right);
  const float upward = notch(CalibrationKey::down, CalibrationKey::up);
  const float more = notch(CalibrationKey::less, CalibrationKey::more);
  Deflection& x = wanted_.x;
  Deflection& y = wanted_.y;
  ScopeProfile::Intensity& z = wanted_.z;
  float& rotation_deg = wanted_.rotation_deg;
  namespace limit = profile_limits;

  switch (step_) {
    case Step::z:
      answer_ = moved(answer_, answer_count, press);
      if (more != 0) scale_z(0.05F * more);
      break;
    case Step::droop:
      nudge(x.droop_hz, 0.5F * across, 0, limit::droop_hz);
      nudge(y.droop_hz, 0.5F * (across + upward), 0, limit::droop_hz);
      break;
    case Step::z_droop:
      nudge(z.droop_hz, 2 * across, 0, limit::droop_hz);
      break;
    case Step::z_delay:
      nudge(z.delay_us, 2.5F * across + 25 * upward, -limit::delay_us, limit::delay_us);
      break;
    case Step::way_up:
      x.invert = x.invert != (across != 0);
      y.invert = y.invert != (upward != 0);
      nudge(rotation_deg, -more, -limit::rotation_deg, limit::rotation_deg);
      break;
    case Step::centre:
      // An axis that had to be inverted also moves the other way.
      nudge(x.offset, 0.025F * (x.invert ? -across : across), -max_offset, max_offset);
      nudge(y.offset, 0.025F * (y.invert ? -upward : upward), -max_offset, max_offset);
      break;
    case Step::rest:
      resize_track(0.025F * (across + more), 0.025F * (upward + more));
      break;
    case Step::size: {
      const ScopeProfile shown = profile();
      x.gain = shown.x.gain;
      y.gain = shown.y.gain;
      nudge(x.gain, 0.025F * (across + more), least_gain, most_gain(shown.x, rotation_deg));
      nudge(y.gain, 0.025F * (upward + more), least_gain, most_gain(shown.y, rotation_deg));
      break;
    }
    case Step::done:
      break;
  }
}

// The track is never inside the picture, so a track that shrinks takes the picture with it.
void CalibrationSteps::resize_track(float wider, float taller) noexcept {
  const auto resize = [](Deflection& axis, const Deflection& shown, float half, float change) {
    axis.rest = tidy(std::clamp(half + change, least_gain, most_gain(shown, 0)));
    axis.gain = change < 0 ? std::min(shown.gain, axis.rest) : shown.gain;
  };
  const ScopeProfile shown = profile();
  const auto [x, y] = resting_extents(shown);
  resize(wanted_.x, shown.x, x.half, wider);
  resize(wanted_.y, shown.y, y.half, taller);
}

// Scales both levels, toward 0 V or away from it.
void CalibrationSteps::scale_z(float change) noexcept {
  ScopeProfile::Intensity& z = wanted_.z;
  const float level = z_level(z);
  if (level == 0) return;
  const float scale = std::clamp(level + change, min_z_level, 1.0F) / level;
  const float dark = tidy(z.dark * scale);
  const float full = tidy(z.full * scale);
  if (std::abs(full - dark) < 2 * profile_limits::least_swing) return;
  z.dark = dark;
  z.full = full;
}

CalibrationPage CalibrationSteps::page() const {
  CalibrationPage page = instructions();
  int number = 0;
  int count = 0;
  for (int i = 0; i < static_cast<int>(Step::done); ++i) {
    if (!applies(static_cast<Step>(i))) continue;
    ++count;
    if (i <= static_cast<int>(step_)) ++number;
  }
  page.title = fmt::format("{} of {}: {}", number, count, page.title);
  if (step_ != Step::z) page.keys.push_back({"f", fine_ ? "fine steps: on" : "fine steps: off"});
  if (!message_.empty()) page.notice = message_;
  return page;
}

CalibrationPage CalibrationSteps::instructions() const {
  const ScopeProfile shown = profile();
  const Deflection& x = shown.x;
  const Deflection& y = shown.y;
  const ScopeProfile::Intensity& z = shown.z;
  const float rotation_deg = shown.rotation_deg;
  switch (step_) {
    case Step::z:
      return {
          .title = "Blanking",
          .paragraphs = {"Turn the intensity up until something shows. If one shape is fainter, "
                         "turn it down until that one goes. What is left?"},
          .choices = {"Only a ring", "Only a cross", "Both, whatever I do"},
          .chosen = answer_,
          .keys = {{"up down", "choose"},
                   {"- +", fmt::format("Z swing: {:g} to {:g}", z.dark, z.full)}}};
    case Step::droop:
      return {.title = "Droop",
              .paragraphs = {"If the square's sides are thin lines, go on.",
                             "If they fan out, check that the scope is set to DC. Then press right "
                             "until they are thinnest."},
              .keys = {{"left right", fmt::format("all sides: {:g} Hz", x.droop_hz)},
                       {"up down", fmt::format("top, bottom: {:g} Hz", y.droop_hz)}}};
    case Step::z_droop:
      return {.title = "Droop on Z",
              .paragraphs = {"If there is one evenly lit band, go on.",
                             "If it fades along its length, press right until it is even."},
              .keys = {{"left right", fmt::format("{:g} Hz", z.droop_hz)}}};
    case Step::z_delay:
      return {.title = "Z delay",
              .paragraphs = {"Line the four blocks of dashes up into one straight column."},
              .keys = {{"left right", fmt::format("{:g} microseconds", z.delay_us)},
                       {"up down", "ten times as far"}}};
    case Step::way_up:
      return {.title = "Way up",
              .paragraphs = {"Make the letter F stand upright and face right.",
                             "If it lies on its side, swap the X and Y cables."},
              .keys = {{"left right", x.invert ? "mirror: on" : "mirror: off"},
                       {"up down", y.invert ? "turn over: on" : "turn over: off"},
                       {"- +", fmt::format("tilt: {:g} degrees", rotation_deg)}}};
    case Step::centre:
      return {
          .title = "Centre",
          .paragraphs = {"Bring the cross to the middle of the screen. Use the scope's position "
                         "knobs first, if it has them."},
          .keys = {{"left right", fmt::format("X offset: {:g}", x.offset)},
                   {"up down", fmt::format("Y offset: {:g}", y.offset)}}};
    case Step::rest: {
      const auto [across, up] = resting_extents(shown);
      return {.title = "Resting track",
              .paragraphs = {"With no Z, the beam follows this square in a blackout. Enlarge it "
                             "until it has just left the glass.",
                             "If the keys take it no further, turn the scope's volts/div down. The "
                             "next page brings the picture back."},
              .keys = {{"left right", "width: " + percent(across.half)},
                       {"up down", "height: " + percent(up.half)},
                       {"- +", "both"}}};
    }
    default:
      return {
          .title = "Size",
          .paragraphs =
              {std::string("Make the circle round, and let the square nearly fill the screen. ") +
                   (blanks() ? "Use the scope's volts/div and position knobs first, if it has them."
                             : "Use only the keys, so that the resting track stays off the glass."),
               x.gain >= most_gain(x, rotation_deg) || y.gain >= most_gain(y, rotation_deg)
                   ? "This is as large as the card can draw it."
                   : ""},
          .keys = {{"left right", "width: " + percent(x.gain)},
                   {"up down", "height: " + percent(y.gain)},
                   {"- +", "both"}}};
  }
}

}  // namespace animac
