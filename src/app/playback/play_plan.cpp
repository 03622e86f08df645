#include "app/playback/play_plan.hpp"

#include "app/files/load_program.hpp"
#include "app/files/shipped_files.hpp"
#include "app/playback/saved_setup.hpp"
#include "devices/device_names.hpp"
#include "devices/sound/audio_system.hpp"
#include "media/input_file.hpp"

namespace animac {
namespace {

// One card's outputs and levels could be wrong, and loud, on another.
bool is_for_another_device(const SavedSetup& saved, const PlayRequest& request) {
  if (!request.device) return false;
  if (!saved.device) return saved.scope || saved.channels || saved.rate_hz || saved.buffer_frames;
  return match_name(*request.device, {&*saved.device, 1}).empty() &&
         match_name(*saved.device, {&*request.device, 1}).empty() &&
         !leads_to_card(*request.device, *saved.device) &&
         !leads_to_card(*saved.device, *request.device);
}

}  // namespace

PlayRequest with_show(PlayRequest request, const ShowFile& show) {
  const auto fill = [](auto& given, const auto& written) {
    if (!given) given = written;
  };
  fill(request.device, show.setup.device);
  fill(request.buffer_frames, show.setup.buffer_frames);
  fill(request.signal.rate_hz, show.setup.rate_hz);
  fill(request.signal.channels, show.setup.channels);
  fill(request.signal.scope, show.setup.scope);
  fill(request.osc, show.osc);
  if (request.vmc.empty()) request.vmc = show.setup.vmc;
  fill(request.monitor, show.monitor);
  fill(request.input_device, show.input_device);
  request.backing = with_show(request.backing, show);
  request.midi.insert(request.midi.end(), show.midi.begin(), show.midi.end());
  request.serial.insert(request.serial.end(), show.serial.begin(), show.serial.end());
  return request;
}

PlayPlan plan_play(const PlayRequest& request, SavedSetup saved, const FileTexts& substitutes) {
  std::vector<Diagnostic> warnings;
  const auto warn = [&](std::string what, std::string remedy) {
    warnings.push_back({.what = std::move(what), .remedy = std::move(remedy)});
  };
  if (is_for_another_device(saved, request)) {
    warn("the saved set-up is left out, as it is for " + saved.device.value_or("the virtual scope"),
         "run animac calibrate for this card");
    saved = {};
  }
  const SignalRequest& signal = request.signal;
  OutputSetup output;
  output.routing.outputs.clear();  // to tell whether anything sets it
  output =
      load_output({.channels = saved.channels, .scope = signal.scope ? std::nullopt : saved.scope},
                  output, substitutes);
  output = load_output(signal, output, substitutes);
  const Routing& routing = output.routing;
  if (routing.channels() > 0 && !routing.deflects()) {
    const bool has_beam = routing.carries(Signal::x) || routing.carries(Signal::y) ||
                          routing.carries(Signal::z) || routing.has_stereo();
    if (has_beam && (request.device || saved.device))
      throw UsageError("the channels lack x or y, so the beam would burn a line or a spot",
                       "send both");
    warn("the channels lack x or y", "so there is no picture");
  }

  PlayPlan plan{
      .device = request.device ? request.device : saved.device,
      .rate_hz = signal.rate_hz ? signal.rate_hz : saved.rate_hz,
      .profile = output.profile,
      .scope = signal.scope ? signal.scope : saved.scope,
      .buffer_frames = request.buffer_frames.value_or(saved.buffer_frames.value_or(0)),
      .midi = request.midi,
      .serial = request.serial,
      .start_s = signal.start_s,
      .seconds = signal.seconds,
      .osc = request.osc,
      .input_device = request.input_device,
      .backing = request.backing,
      .learn = request.learn,
      .tape = request.tape,
      .monitor = request.monitor,
      .record_beam = request.record_beam,
      .slow = signal.slow,
      .device_named_in = !request.device && saved.device ? saved_setup_path().string() : "",
      .warnings = std::move(warnings),
      .state = request.state,
      .is_resumed = request.is_resumed,
      .was_recording = request.was_recording,
      .saved_vmc = saved.vmc};
  if (request.lead_ms) plan.lead_s = *request.lead_ms / 1000;
  if (routing.channels() > 0) plan.routing = routing;
  return plan;
}

PlayPlan plan_with_last_good(PlayRequest& request, bool ignores_saved) {
  FileTexts& last_good = request.tape.program.last_good;
  const auto plan_with = [&](const FileTexts& substitutes) {
    FileTexts texts;
    PlayPlan plan = plan_play(
        request, ignores_saved ? SavedSetup{} : load_saved_setup(substitutes, texts), substitutes);
    for (const auto& scope :
         plan.scope ? find_scopes(disk(), *plan.scope) : std::vector<std::filesystem::path>()) {
      if (std::error_code unknown; is_regular_file(scope, unknown))
        texts[scope.string()] = read_toml(scope, substitutes).text();
    }
    return std::pair(std::move(plan), std::move(texts));
  };
  try {
    auto [plan, texts] = plan_with({});
    request.tape.program.remember(texts);
    return std::move(plan);
  } catch (const Error& error) {
    PlayPlan plan = plan_with(last_good).first;
    plan.error = error.what();
    return plan;
  }
}

Routing default_routing(int device_outputs) {
  return device_outputs >= 3 ? Routing{} : Routing{{Signal::x, Signal::y}};
}

}  // namespace animac
