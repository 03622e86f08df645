#include "app/render/offline_host.hpp"

#include <utility>

#include "app/files/load_program.hpp"
#include "app/render/parallel_renderer.hpp"

namespace animac {
namespace {

// Large enough that system calls cost little, and small enough to stay in the cache.
constexpr std::int64_t block_floats = 49152;

}  // namespace

OfflineHost::OfflineHost(Program program, const OutputSetup& output, const BackingRequest& backing,
                         const TapeRequest& tape, double start_s, std::optional<double> seconds,
                         MessageQueue& messages)
    : request_(tape.program),
      motion_s_(animac::length_s(program.rig, program.motion)),
      machine_(tape, program, {start_s, seconds, backing.sound, sound_output_rate(output)},
               messages),
      backing_(backing_for(tape, backing)),
      engine_(videos_.opened(std::move(program)), output, machine_.start_s(),
              machine_.add_ports(backing_.engine_ports(sound_output_rate(output), start_s))) {
  videos_.check();
}

std::optional<double> OfflineHost::length_s() const {
  if (const std::optional<double> length_s = machine_.length_s()) return length_s;
  const std::optional<double> end_s =
      std::max(backing_.length_s(), motion_s_ > machine_.start_s() ? motion_s_ : std::nullopt);
  return end_s ? std::optional(std::max(*end_s - machine_.start_s(), 0.0)) : std::nullopt;
}

// Called before every frame, so that nothing depends on the block size.
void OfflineHost::service() {
  if (machine_.is_idle()) return;
  machine_.record(engine_);
  machine_.feed_deck();
  if (const std::optional<double> time_s = machine_.next_rig_time()) {
    request_.time_s = *time_s;
    engine_.offer(videos_.opened(load_program(request_).program), ProgramChangeKind::next_figure);
  }
}

void OfflineHost::process(std::span<float> block) {
  if (machine_.is_idle() && !videos_.any()) return engine_.process(block);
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

// Renders as many whole frames as are sure to fit, up to the first that has a voice.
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

Values values_at(const Program& program, const BackingRequest& backing, double time_s,
                 const TapeRequest& tape, MessageQueue& messages) {
  TapeMachine machine(tape, program, {.start_s = time_s}, messages);
  BackingTracks files(backing_for(tape, backing));
  return frame_at(program, time_s, machine.add_ports(files.engine_ports())).values;
}

}  // namespace animac
