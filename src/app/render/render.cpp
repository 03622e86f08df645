#include "app/render/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <utility>
#include <vector>

#include "app/files/load_program.hpp"
#include "app/film/eye.hpp"
#include "app/film/film_writer.hpp"
#include "app/film/still_writer.hpp"
#include "app/render/offline_host.hpp"
#include "app/video/offline_videos.hpp"
#include "app/view/virtual_scope.hpp"
#include "core/base/message_format.hpp"
#include "core/voice/note_slot.hpp"
#include "load/program/detail_warnings.hpp"
#include "load/resources/file_names.hpp"
#include "media/output_file.hpp"
#include "media/wav_file.hpp"
#include "platform/cores.hpp"
#include "platform/standard_streams.hpp"

namespace animac {
namespace {

using Progress = std::function<void(double)>;
using Block = std::span<const float>;

enum class OutputKind { none, raw, wav, png, film };

OutputKind output_kind_of(const std::string& output, const std::optional<PicturePlan>& plan) {
  if (plan) return plan->is_film() ? OutputKind::film : OutputKind::png;
  if (output.empty()) return OutputKind::none;
  if (output == "-") return OutputKind::raw;
  const std::string ending = file_extension(output);
  if (ending == ".wav") return OutputKind::wav;
  throw UsageError(
      "cannot tell what to write to " + in_quotes(output),
      "end its name in .wav or .png, in .mp4, .webm or .gif for a film, or give - for raw samples");
}

void reject_unused_options(const RenderRequest& request, OutputKind kind) {
  const int bits = request.bits.value_or(32);
  if (bits != 16 && bits != 24 && bits != 32) {
    throw UsageError(fmt::format("--bits cannot be {}", bits), "use 16, 24 or 32");
  }
  if (bits != 32 && kind != OutputKind::wav) {
    throw UsageError("--bits is for WAV files", "leave it out, or write a .wav");
  }
  if (kind == OutputKind::none && !request.tape.record) {
    throw UsageError("--output is required", "give -o OUT, or --record TAPE to make only a tape");
  }
  if (kind == OutputKind::png && request.tape.record) {
    throw UsageError("--record does not go with a picture", "leave out one or the other");
  }
  if (kind >= OutputKind::png) return;
  const std::string remedy = "leave it out, or write a .png or .mp4";
  reject_picture_flags(request.picture, remedy);
  if (request.imitate) throw UsageError("--imitate is for pictures and films", remedy);
}

std::int64_t samples_in(double seconds, const Processor& engine) {
  return std::llround(seconds * engine.setup().rate_hz);
}

Replace replace_for(const RenderRequest& request) {
  return unless_overwriting(Replace::render, request.tape.overwrite);
}

// Throws UsageError rather than put an empty file in place of a good one.
std::int64_t samples_to_render(const SignalRequest& signal, OfflineHost& host) {
  const std::int64_t samples = samples_in(
      signal.seconds ? *signal.seconds
                     : host.length_s().value_or(default_render_s) * host.engine().setup().slow,
      host.engine());
  if (samples > 0) return samples;
  if (signal.seconds) throw UsageError("the render would have no length", "give more --seconds");
  throw UsageError(fmt::format("there is nothing left to play at {:.6g} s", signal.start_s),
                   "give an earlier --start, or --seconds to go on past the end");
}

void write_raw(OfflineHost& host, std::int64_t samples, const Progress& progress) {
  if (is_terminal(stdout)) {
    throw UsageError("raw samples would garble this terminal", "send them to a pipe or a file");
  }
  make_stdout_raw();
  host.run(samples, progress, [](Block block) {
    write_stdout({reinterpret_cast<const char*>(block.data()), block.size_bytes()});
  });
}

void write_wav(OfflineHost& host, std::int64_t samples, const RenderRequest& request,
               const Progress& progress) {
  const Processor& engine = host.engine();
  const WavFormat format{.rate_hz = static_cast<int>(engine.setup().rate_hz),
                         .channels = engine.channels(),
                         .bits = request.bits.value_or(32)};
  WavWriter wav(request.output, format, samples, replace_for(request));
  host.run(samples, progress, [&](Block block) { wav.write(block); });
  wav.commit();
}

// The program frozen in its pose at the start time, so that the display can settle on it.
Program frozen(Program program, const RenderRequest& request, MessageQueue& messages) {
  const Values values =
      values_at(program, request.backing, request.signal.start_s, request.tape, messages);
  for (ParamId id = 0; id < values.size(); ++id) program.rig.set_rest(id, values[id]);
  remove_animation(program);
  // Its notes are held at full size. In a rest it shows the figure that they would play.
  program.rig.set_rest(param_id("voice.attack"), 0);
  program.rig.set_rest(param_id("voice.sustain"), 1);
  if (values[param_id("voice.notes")] != 0 &&
      std::ranges::none_of(read_slots(program.rig.params(), values), &NoteSlot::has_note)) {
    program.rig.set_rest(param_id("voice.notes"), 0);
    program.rig.set_rest(param_id("voice.pitch"), 0);
  }
  freeze_videos(program, request.signal.start_s);
  return program;
}

// Modulators work within a frame, so their sound keeps playing from `start_s`. Nothing else is
// moved by the sound, or by a tape that it comes from.
OfflineHost still_host(Program program, const OutputSetup& output, const RenderRequest& request,
                       double start_s, MessageQueue& messages) {
  program = frozen(std::move(program), request, messages);
  if (program.rig.modulators().empty())
    return {std::move(program), output, {}, {}, 0, {}, messages};
  program.controls.clear();
  program.pinned.resize(program.rig.params().size());
  std::iota(program.pinned.begin(), program.pinned.end(), ParamId{0});
  const BackingRequest sound{.sound = request.backing.sound};
  return {
      std::move(program), output, sound, {.program = request.tape.program}, start_s, {}, messages};
}

// A swept volume is drawn once on each pass of the mirror, whatever the refresh.
double repeat_s(const Values& values) {
  const bool sweeps =
      as_choice<DepthDisplay>(values[param_id("depth.display")]) == DepthDisplay::sweep;
  return sweeps ? 1 / std::max<double>(values[param_id("depth.rate")], 1) : whole_picture_s(values);
}

ScreenSetup scope_for(const OutputSetup& output, const RenderRequest& request,
                      const Values& values) {
  const ScreenSetup scope = virtual_scope(
      output, request.imitate ? std::optional(parse_scope_faults(*request.imitate)) : std::nullopt);
  if (scope.channel_map.x == ChannelMap::none || scope.channel_map.y == ChannelMap::none) {
    throw UsageError("a picture needs both x and y", "add them to the channels");
  }
  return request.picture.eye ? seen_by_eye(scope, *request.picture.eye, values, output) : scope;
}

// The last two channels carry the sound.
void write_film(OfflineHost& host, std::int64_t samples, const RenderRequest& request,
                const PicturePlan& plan, const Progress& progress) {
  Processor& engine = host.engine();
  const int slow = engine.setup().slow;
  const auto channels = static_cast<std::size_t>(engine.channels());
  const ScreenSetup scope =
      scope_for(engine.setup(), request, engine.instance()->program().rig.rest());
  FilmWriter writer(
      plan, scope, samples,
      slow == 1 ? std::optional(SoundtrackChannels{channels - 2, channels - 1}) : std::nullopt,
      request.cores, progress);

  bool opened = false;
  const auto feed = [&](Block block) {
    // A frame slowed below the lowest refresh rate is meant to be seen as the beam draws it.
    const std::shared_ptr<ProgramInstance> instance = engine.instance();
    const Values& values = instance->latest_frame().values;
    const double refresh_hz = values[param_id("clock.refresh")];
    const bool is_steady = refresh_hz >= 12.0 * slow;
    const double period_s = is_steady ? repeat_s(values) * slow : plan.rate.interval_s();
    writer.camera().set_period(period_s);
    if (!std::exchange(opened, true) && is_steady && !scope.eye.sees_moving_part())
      writer.camera().set_preroll(period_s);
    writer.feed(block, block);
  };
  host.run(samples, [](double) {}, feed);
  writer.commit();
}

// Without --seconds this shows one frame; with it, a time exposure.
void write_picture(Program program, const OutputSetup& output, const RenderRequest& request,
                   const PicturePlan& plan, const Progress& progress, MessageQueue& messages) {
  const ScreenSetup scope = scope_for(output, request, program.rig.rest());
  StillWriter writer(plan);

  const SignalRequest& signal = request.signal;
  const bool still = !signal.seconds && !needs_playing(program, request.tape, signal.start_s);
  const double settled_s = Engine::fade_s + settling_s(scope.display) + scope.eye.lag_s;
  const double lead_in_s =
      !signal.seconds ? settled_s : std::min(settled_s, signal.start_s * output.slow);
  const double early_s = std::max(signal.start_s - lead_in_s / output.slow, 0.0);
  OfflineHost host = still ? still_host(std::move(program), output, request, early_s, messages)
                           : OfflineHost(std::move(program), output, request.backing, request.tape,
                                         early_s, {}, messages);
  Processor& engine = host.engine();

  Screen screen(scope, plan.side());
  screen.set_look(plan.look);
  const auto feed = [&](Block block) { screen.feed(block); };
  const auto latency = static_cast<std::int64_t>(screen.latency_samples());
  host.run(samples_in(lead_in_s, engine) + latency, [&](double) { progress(0); }, feed);
  screen.clear();
  const std::shared_ptr<ProgramInstance> instance = engine.instance();
  const Values values = still ? instance->program().rig.rest() : instance->latest_frame().values;
  const double open_s = signal.seconds.value_or(
      exposure_s(scope.eye, values).value_or(whole_picture_s(values)) * output.slow);
  host.run(samples_in(open_s, engine), progress, feed);
  writer.commit(screen, progress);
}

}  // namespace

void render(Program program, const RenderRequest& request, const Progress& progress,
            MessageQueue& messages) {
  const std::optional<PicturePlan> plan =
      plan_pictures(request.output, request.picture, request.tape.overwrite);
  const OutputKind kind = output_kind_of(request.output, plan);
  reject_unused_options(request, kind);
  check_distinct_files(
      {request.tape.record, kind >= OutputKind::wav ? std::optional(request.output) : std::nullopt},
      request.backing.sound);
  if (request.backing.midi_file) note_input(*request.backing.midi_file);
  // --phosphor implies a monochrome tube.
  Routing usual = plan && !request.picture.phosphor ? virtual_routing(program) : Routing{};
  if (request.picture.eye) usual = routing_for_eye(program.rig.rest(), usual);
  OutputSetup output = load_output(request.signal, {.routing = usual});
  if (kind >= OutputKind::wav) check_replaceable(request.output, replace_for(request));
  check_sent_values(output.routing, program.rig);
  for (const Diagnostic& warning : detail_warnings(program.rig, output.rate_hz * output.slow))
    messages.warn(to_string(warning));
  for (const Diagnostic& warning : offline_warnings(program)) messages.warn(to_string(warning));
  if (plan && !plan->is_film())
    return write_picture(std::move(program), output, request, *plan, progress, messages);
  if (plan) {
    output.routing.outputs.push_back(Signal::mix_left);
    output.routing.outputs.push_back(Signal::mix_right);
  }

  const std::optional<double> seconds = request.signal.seconds;
  OfflineHost host(std::move(program), output, request.backing, request.tape,
                   request.signal.start_s,
                   seconds ? std::optional(*seconds / output.slow) : std::nullopt, messages);
  const std::int64_t samples = samples_to_render(request.signal, host);
  host.engine().end_sound_after(samples);
  if (!plan)
    host.use_cores(request.cores.value_or(usable_cores()));  // a film uses them for its pictures
  if (kind == OutputKind::none) host.run(samples, progress, [](Block /*block*/) {});
  if (kind == OutputKind::raw) write_raw(host, samples, progress);
  if (kind == OutputKind::wav) write_wav(host, samples, request, progress);
  if (plan) write_film(host, samples, request, *plan, progress);
  if (const std::string error = host.finish(); !error.empty()) throw Error(error, "");
}

}  // namespace animac
