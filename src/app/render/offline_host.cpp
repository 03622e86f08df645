#include "app/render/offline_host.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/files/load_program.hpp"
#include "app/render/parallel_renderer.hpp"
#include "app/render/render.hpp"
#include "app/render/show_times.hpp"
#include "platform/stop_signals.hpp"
#include "tape/file/match_to_tape.hpp"

namespace animac {
namespace {

// Large enough that system calls cost little, and small enough to stay in the cache.
constexpr std::int64_t block_floats = 49152;

// A tape of a show has its own changes and songs.
std::optional<LoadedProgram> first_piece(const Program& program, const TapeRequest& tape) {
  if (program.provenance.show.empty() || tape.program.rig.empty() || tape.plays())
    return std::nullopt;
  LoadedProgram loaded = load_program(tape.program);
  return loaded.show ? std::optional(std::move(loaded)) : std::nullopt;
}

bool goes_on(const std::optional<LoadedProgram>& first) {
  return first && first->piece()->then == PieceEnd::next;
}

bool follows_midi_file(const std::optional<LoadedProgram>& first, const BackingRequest& backing) {
  return first && (backing.midi_file || first->piece()->midi_file) &&
         can_change_piece(first->program);
}

}  // namespace

OfflineHost::OfflineHost(Program program, const OutputSetup& output, const BackingRequest& backing,
                         const TapeRequest& tape, double start_s, std::optional<double> seconds,
                         MessageQueue& messages)
    : request_(tape.program),
      messages_(messages),
      first_(first_piece(program, tape)),
      plays_from_0_(start_s > 0 && (goes_on(first_) || follows_midi_file(first_, backing))),
      motion_s_(animac::length_s(program.rig, program.motion)),
      machine_(tape, program, {start_s, seconds, backing.sound, sound_output_rate(output)},
               messages),
      backing_(backing_for(tape, backing)),
      notifications_(first_ ? std::make_unique<Queue<Notification>>(std::size_t{1} << 16U)
                            : nullptr),
      ports_(ports(output)),
      show_({.processor = engine_,
             .mutex = mutex_,
             .messages = messages,
             .is_live = false,
             .load =
                 [this](const ShowPlayer::Place& place) {
                   return load_program(place.applied_to(request_));
                 },
             .playable =
                 [this](const LoadedProgram& loaded) { return videos_.opened(loaded.program); },
             .on_change = [](const ShowPlayer::Change& /*change*/) {}}),
      engine_(videos_.opened(std::move(program)), output, plays_from_0_ ? 0 : machine_.start_s(),
              ports_, {}, start_show(output)) {
  videos_.check();
  if (plays_from_0_) play_up_to_start();
}

EnginePorts OfflineHost::ports(const OutputSetup& output) {
  EnginePorts ports = machine_.add_ports(
      backing_.engine_ports(sound_output_rate(output), plays_from_0_ ? 0 : machine_.start_s()));
  ports.notifications = notifications_.get();
  return ports;
}

std::shared_ptr<Piece> OfflineHost::start_show(const OutputSetup& output) {
  const PieceFiles::Setup files{output.rate_hz * output.slow, sound_output_rate(output),
                                plays_from_0_ ? 0 : machine_.start_s()};
  return show_.start(first_.value_or(LoadedProgram{}),
                     {files, ports_.deck, machine_.reel_rigs(), ports_.sequence});
}

// A take begins with the frame that holds the start. Until near then, frames need not be drawn.
void OfflineHost::play_up_to_start() {
  const double clock_hz = engine_.setup().rate_hz * engine_.setup().slow;
  const std::int64_t start = std::llround(machine_.start_s() * clock_hz);
  const auto longest = static_cast<std::int64_t>(longest_frame(clock_hz));
  const bool records = ports_.record != nullptr && ports_.record->is_on();
  if (records) ports_.record->set_on(false);
  LatchedFrame undrawn;
  while (engine_.now() < start) {
    throw_if_stopped();
    const std::int64_t left = start - engine_.now();
    if (records && left <= longest) ports_.record->set_on(true);
    if (left > 8 * longest && engine_.can_latch()) {
      backing_.prefetch();
      service();
      engine_.latch(undrawn);
    } else {
      run_serial(std::clamp<std::int64_t>(engine_.samples_left(), 1, left), [](auto /*block*/) {});
    }
  }
  if (records) ports_.record->set_on(true);
}

std::optional<double> OfflineHost::length_s() const {
  if (const std::optional<double> length_s = machine_.length_s()) return length_s;
  std::optional<double> end_s = motion_s_ > machine_.start_s() ? motion_s_ : std::nullopt;
  if (first_ && (goes_on(first_) || show_.length_s())) {
    const PieceTimes last = show_times(request_, *first_).back();
    end_s = std::max(last.end_s.value_or(last.arrived_s + default_render_s), last.arrived_s);
    if (last.entry + 1 < first_->entries()) {
      messages_.warn(fmt::format(
          "the show stays on {}, give that a length and then = \"next\" to go on", last.name));
    }
  }
  end_s = std::max(backing_.length_s(), end_s);
  return end_s ? std::optional(std::max(*end_s - machine_.start_s(), 0.0)) : std::nullopt;
}

// Called before every frame, so that nothing depends on the block size.
void OfflineHost::service() {
  if (machine_.is_idle() && !first_) return;
  machine_.record(engine_);
  machine_.feed_deck();
  for (Notification note; notifications_ && notifications_->pop({&note, 1}) == 1;) {
    const auto* command = std::get_if<ControlCommand>(&note.payload);
    if (command != nullptr && changes_rig(command->type)) show_.handle_command(*command);
  }
  show_.update();
  show_.prefetch();
}

void OfflineHost::process(std::span<float> block) {
  if (machine_.is_idle() && !first_ && !videos_.any()) return engine_.process(block);
  while (!block.empty()) {
    if (engine_.samples_left() == 0) service();
    if (videos_.any()) engine_.begin_frame();
    videos_.check();
    const std::size_t size = std::min<std::size_t>(
        block.size(), std::max<std::int64_t>(engine_.samples_left(), 1) * engine_.channels());
    engine_.process(block.first(size));
    block = block.subspan(size);
  }
}

void OfflineHost::run_serial(std::int64_t samples, const BlockSink& sink) {
  const std::int64_t channels = engine_.channels();
  const std::int64_t block_samples = block_floats / std::max<std::int64_t>(channels, 3);
  std::vector<float> buffer(block_floats);
  for (; samples > 0; samples -= block_samples) {
    const auto block = std::span(buffer).first(
        static_cast<std::size_t>(std::min(block_samples, samples) * channels));
    backing_.prefetch();
    process(block);
    sink(block);
  }
}

// Renders as many whole frames as are sure to fit, up to the first with a voice or two pieces.
void OfflineHost::run_parallel(std::int64_t max_samples, const BlockSink& sink) {
  const auto channels = static_cast<std::size_t>(engine_.channels());
  const std::size_t longest = longest_frame(engine_.setup().rate_hz * engine_.setup().slow);
  const auto has_more = [&] {
    return std::cmp_greater_equal(max_samples, longest) && engine_.can_latch();
  };
  if (!has_more()) return;

  ParallelRenderer renderer(engine_, cores_);
  std::vector<float> buffer(block_floats + longest * channels);
  std::size_t filled = 0;
  while (has_more() || !renderer.is_empty()) {
    while (has_more() && !renderer.is_full()) {
      backing_.prefetch();
      service();
      max_samples -= static_cast<std::int64_t>(renderer.submit());
      videos_.check();
    }
    if (renderer.is_empty()) break;  // the very first frame was left to the engine
    filled += channels * renderer.deliver(std::span(buffer).subspan(filled));
    if (filled >= block_floats) sink(std::span(buffer).first(std::exchange(filled, 0)));
  }
  if (filled > 0) sink(std::span(buffer).first(filled));
}

void OfflineHost::run(std::int64_t samples, const std::function<void(double)>& progress,
                      const BlockSink& sink) {
  std::int64_t left = samples;
  const BlockSink count = [&](std::span<const float> block) {
    sink(block);
    left -= std::ssize(block) / engine_.channels();
    progress(static_cast<double>(samples - left) / static_cast<double>(samples));
  };
  for (bool is_parallel = ParallelRenderer::thread_count(engine_.setup(), cores_) > 1;
       is_parallel;) {
    while (left > 0 && !engine_.can_latch())
      run_serial(std::clamp<std::int64_t>(engine_.samples_left(), 1, left), count);
    run_parallel(left, count);
    is_parallel = left > 0 && !engine_.can_latch();
  }
  run_serial(left, count);
}

bool needs_playing(const Program& program, const TapeRequest& tape, double time_s) {
  if (!tape.plays()) {
    const std::optional<LoadedProgram> first = first_piece(program, tape);
    return first && ((time_s > 0 && goes_on(first)) || first->piece()->sound);
  }
  const std::vector<ReelFiles> reels = find_reels(tape.program.tape);
  const std::shared_ptr<const ReelFiles>& leaving = reel_at(reels, time_s).leaving;
  return leaving && to_flicks(time_s) < TapeReader({*leaving}).end();
}

Values values_at(const Program& program, BackingRequest backing, double time_s, TapeRequest tape,
                 MessageQueue& messages) {
  if (const std::optional<LoadedProgram> first = first_piece(program, tape)) {
    const ShowFile::Entry& own = *first->piece();
    if (own.sound) backing.sound = own.sound;
    if (own.midi_file) backing.midi_file = own.midi_file;
    if (own.tape) tape.program.tape = {*own.tape};
  }
  TapeMachine machine(tape, program, {.start_s = time_s}, messages);
  BackingTracks files(backing_for(tape, backing));
  return frame_at(program, time_s, machine.add_ports(files.engine_ports())).values;
}

}  // namespace animac
