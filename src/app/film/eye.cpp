#include "app/film/eye.hpp"

#include <fmt/format.h>

#include "core/base/diagnostic.hpp"
#include "core/base/maths.hpp"
#include "core/base/message_format.hpp"
#include "load/text/parse_number.hpp"

namespace animac {
namespace {

DepthDisplay depth_display_in(const Values& values) {
  return as_choice<DepthDisplay>(values[param_id("depth.display")]);
}

float eye_position(const std::string& text, const Values& values) {
  constexpr float farthest = 100;
  const float half = std::abs(values[param_id("depth.eyes")]) / 2;
  if (text == "left") return -half;
  if (text == "right") return half;
  const std::optional<double> place = parse_number(text);
  if (!place || std::abs(*place) > farthest) {
    throw UsageError("--eye cannot be " + in_quotes(text),
                     fmt::format("give left, right or a number from -{0} to {0}", farthest));
  }
  return static_cast<float>(*place);
}

int channel_for_eye(const Routing& routing, Signal signal) {
  const auto found = std::ranges::find(routing.outputs, signal);
  if (found == routing.outputs.end()) {
    throw UsageError(fmt::format("that eye needs the {} channel", to_string(Routing{{signal}})),
                     "add it to the channels, or name none");
  }
  return static_cast<int>(found - routing.outputs.begin());
}

void check_moving_part(const Eye& eye, float rate_hz) {
  if (rate_hz < 1) {
    throw UsageError("an eye cannot join up what moves so slowly", "set depth.rate to 1 or more");
  }
  const bool is_slit = eye.optics == Eye::Optics::slit;
  if ((is_slit ? eye.gap : eye.swing) >= eye.distance) {
    throw UsageError("the eye would be inside the display",
                     fmt::format("set depth.distance above depth.{}", is_slit ? "gap" : "swing"));
  }
}

}  // namespace

Routing routing_for_eye(const Values& values, Routing usual) {
  switch (depth_display_in(values)) {
    case DepthDisplay::flat:
      usual.outputs.insert(usual.outputs.end(), {Signal::x_left, Signal::x_right});
      break;
    case DepthDisplay::side_by_side:
      break;
    case DepthDisplay::red_cyan:
      return {{Signal::x, Signal::y, Signal::red, Signal::green, Signal::blue}};
    case DepthDisplay::slit:
    case DepthDisplay::sweep:
      usual.outputs.push_back(Signal::slit);
  }
  return usual;
}

ScreenSetup seen_by_eye(ScreenSetup scope, const std::string& place, const Values& values,
                        const OutputSetup& output) {
  Eye& eye = scope.eye = {.x = eye_position(place, values),
                          .distance = values[param_id("depth.distance")],
                          .swing = values[param_id("depth.swing")],
                          .gap = values[param_id("depth.gap")]};
  const bool is_left = std::signbit(eye.x);
  const auto channel = [&](Signal signal) { return channel_for_eye(output.routing, signal); };
  const DepthDisplay display = depth_display_in(values);
  switch (display) {
    case DepthDisplay::flat:
      scope.channel_map.x = channel(is_left ? Signal::x_left : Signal::x_right);
      break;
    case DepthDisplay::side_by_side:
      eye.optics = Eye::Optics::stereoscope;
      eye.x = is_left ? -1 : 1;
      break;
    case DepthDisplay::red_cyan:
      scope.channel_map.colours =
          is_left
              ? std::array{channel(Signal::red), ChannelMap::none, ChannelMap::none}
              : std::array{ChannelMap::none, channel(Signal::green), scope.channel_map.colours[2]};
      break;
    case DepthDisplay::slit:
    case DepthDisplay::sweep: {
      const float rate_hz = values[param_id("depth.rate")];
      eye.optics = display == DepthDisplay::slit ? Eye::Optics::slit : Eye::Optics::mirror;
      check_moving_part(eye, rate_hz);
      eye.lag_s = positive_deg(values[param_id("depth.phase")]) / 360 / rate_hz * output.slow;
      scope.channel_map.drive = channel(Signal::slit);
    }
  }
  return scope;
}

// A slit shows an eye a few strips on each pass, and others on the next.
std::optional<double> exposure_s(const Eye& eye, const Values& values) {
  if (eye.optics == Eye::Optics::slit) return 1;
  if (depth_display_in(values) != DepthDisplay::sweep) return std::nullopt;
  return 4 / std::max<double>(values[param_id("depth.rate")], 1);
}

}  // namespace animac
