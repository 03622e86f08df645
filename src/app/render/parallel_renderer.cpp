#include "app/render/parallel_renderer.hpp"

namespace animac {
namespace {

constexpr std::size_t frames_in_hand = 4;  // so that no hand runs out while the caller is writing

}  // namespace

std::size_t DrawingOffice::hands_for(const OutputSetup& setup, int cores) noexcept {
  constexpr int most = 32;
  return static_cast<std::size_t>(std::clamp(most / setup.slow, 1, cores));
}

DrawingOffice::DrawingOffice(Engine& engine, int cores)
    : engine_(engine),
      boards_(hands_for(engine.setup(), cores)),
      line_(boards_.size(), frames_in_hand * boards_.size(),
            [this](Job& job, std::size_t hand) { draw(job, boards_[hand]); }) {}

std::size_t DrawingOffice::order() {
  Sketch& sketch = line_.next().sketch;
  engine_.sketch(sketch);
  holds_video_ = !sketch.live.videos.empty();
  line_.submit();
  return sketch.timing.samples;
}

void DrawingOffice::draw(Job& job, Board& board) const {
  const Sketch& sketch = job.sketch;
  if (board.act != sketch.act || !board.beam) {
    board.beam.reset();
    board.act = sketch.act;
    board.beam.emplace(board.act->rig, engine_.setup());
  }
  GuardedBeam& beam = board.beam.value();
  if (!job.samples) job.samples = beam.samples();
  beam.draw(sketch.values, sketch.timing, sketch.live);
  std::swap(beam.samples(), *job.samples);
}

std::size_t DrawingOffice::deliver(std::span<float> out) {
  const Job& job = line_.retire();
  if (job.samples) engine_.complete(job.sketch, *job.samples, out);
  return job.sketch.timing.samples;
}

}  // namespace animac
