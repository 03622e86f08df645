#include "app/render/offline_host.hpp"

#include <utility>

#include "app/render/parallel_renderer.hpp"

namespace animac {
namespace {

// Large enough that system calls cost little, and small enough to stay in the cache.
constexpr std::int64_t block_floats = 49152;

}  // namespace

Studio::Studio(Act act, const OutputSetup& output, const AccompanimentRequest& accompaniment,
               const TapeRequest& tape, double start_s, std::optional<double> seconds,
               Bulletin& bulletin)
    : request_(tape.act),
      moves_s_(animac::length_s(act.rig, act.moves)),
      machine_(tape, act, {start_s, seconds, accompaniment.sound, heard_at(output)}, bulletin),
      accompaniment_(beside(tape, accompaniment)),
      engine_(videos_.opened(std::move(act)), output, machine_.start_s(),
              machine_.joined(accompaniment_.feeds(heard_at(output), start_s))) {
  videos_.check();
}

std::optional<double> Studio::length_s() const {
  if (const std::optional<double> length_s = machine_.length_s()) return length_s;
  const std::optional<double> end_s =
      std::max(accompaniment_.length_s(), moves_s_ > machine_.start_s() ? moves_s_ : std::nullopt);
  return end_s ? std::optional(std::max(*end_s - machine_.start_s(), 0.0)) : std::nullopt;
}

// Before every frame, so that nothing depends on the size of the blocks.
void Studio::tend() {
  if (machine_.is_idle()) return;
  machine_.record(engine_);
  machine_.feed_deck();
  if (const std::optional<double> time_s = machine_.next_rig_time()) {
    request_.time_s = *time_s;
    engine_.offer(videos_.opened(load_act(request_).act), Change::next_figure);
  }
}

void Studio::process(std::span<float> block) {
  if (machine_.is_idle() && !videos_.any()) return engine_.process(block);
  while (!block.empty()) {
    if (engine_.samples_left() == 0) tend();
    if (videos_.any()) engine_.begin_frame();
    videos_.check();
    const std::size_t size = std::min<std::size_t>(
        block.size(), std::max<std::int64_t>(engine_.samples_left(), 1) * engine_.channels());
    engine_.process(block.first(size));
    block = block.subspan(size);
  }
}

void Studio::run_alone(std::int64_t samples, const Take& take) {
  const std::int64_t channels = engine_.channels();
  const std::int64_t block_samples = block_floats / std::max<std::int64_t>(channels, 3);
  std::vector<float> buffer(block_floats);
  for (; samples > 0; samples -= block_samples) {
    const auto block = std::span(buffer).first(
        static_cast<std::size_t>(std::min(block_samples, samples) * channels));
    accompaniment_.top_up();
    process(block);
    take(block);
  }
}

// As many whole frames as are sure to fit.
void Studio::run_together(std::int64_t most_samples, const Take& take) {
  const auto channels = static_cast<std::size_t>(engine_.channels());
  const std::size_t longest = longest_frame(engine_.setup().rate_hz * engine_.setup().slow);
  const auto has_more = [&] { return std::cmp_greater_equal(most_samples, longest); };
  if (!has_more()) return;

  DrawingOffice office(engine_, cores_);
  std::vector<float> buffer(block_floats + longest * channels);
  std::size_t filled = 0;
  while (has_more() || !office.is_empty()) {
    while (has_more() && !office.is_full()) {
      accompaniment_.top_up();
      tend();
      most_samples -= static_cast<std::int64_t>(office.order());
      videos_.check();
    }
    filled += channels * office.deliver(std::span(buffer).subspan(filled));
    if (filled >= block_floats) take(std::span(buffer).first(std::exchange(filled, 0)));
  }
  if (filled > 0) take(std::span(buffer).first(filled));
}

void Studio::run(std::int64_t samples, const std::function<void(double)>& progress,
                 const Take& take) {
  std::int64_t left = samples;
  const Take count = [&](std::span<const float> block) {
    take(block);
    left -= std::ssize(block) / engine_.channels();
    progress(static_cast<double>(samples - left) / static_cast<double>(samples));
  };
  if (DrawingOffice::hands_for(engine_.setup(), cores_) > 1) {
    while (left > 0 && !engine_.can_sketch())
      run_alone(std::clamp<std::int64_t>(engine_.samples_left(), 1, left), count);
    run_together(left, count);
  }
  run_alone(left, count);
}

Values values_at(const Act& act, const AccompanimentRequest& accompaniment, double time_s,
                 const TapeRequest& tape, Bulletin& bulletin) {
  TapeMachine machine(tape, act, {.start_s = time_s}, bulletin);
  Accompaniment files(beside(tape, accompaniment));
  return frame_at(act, time_s, machine.joined(files.feeds())).values;
}

}  // namespace animac
