#include "show/play_plan.hpp"

#include "devices/names.hpp"

namespace animac {
namespace {

// One card's outputs and levels could be wrong, and loud, on another.
bool is_for_another_card(const SavedSetup& saved, const PlayRequest& request) {
  if (!saved.device || !request.device) return false;
  return match_name(*request.device, {&*saved.device, 1}).empty() &&
         match_name(*saved.device, {&*request.device, 1}).empty();
}

}  // namespace

PlayPlan plan_play(const PlayRequest& request, SavedSetup saved) {
  if (is_for_another_card(saved, request)) saved = {};
  const SignalRequest& signal = request.signal;
  OutputSetup output;
  output.routing.outputs.clear();  // to tell whether anything sets it
  output = load_output(
      {.channels = saved.channels, .scope = signal.scope ? std::nullopt : saved.scope}, output);
  output = load_output(signal, output);

  PlayPlan plan{.device = request.device ? request.device : saved.device,
                .rate_hz = signal.rate_hz ? signal.rate_hz : saved.rate_hz,
                .profile = output.profile,
                .buffer_frames = request.buffer_frames.value_or(saved.buffer_frames.value_or(0)),
                .midi = request.midi,
                .start_s = signal.start_s,
                .seconds = signal.seconds,
                .device_was_saved = !request.device && saved.device};
  if (!output.routing.outputs.empty()) plan.routing = output.routing;
  return plan;
}

Routing default_routing(int card_outputs) {
  return card_outputs >= 3 ? Routing{} : Routing{{Signal::x, Signal::y}};
}

}  // namespace animac
