#include "app/render/parallel_renderer.hpp"

namespace animac {
namespace {

constexpr std::size_t jobs_per_thread = 4;  // so that no thread idles while the caller is writing

}  // namespace

std::size_t ParallelRenderer::thread_count(const OutputSetup& setup, int cores) noexcept {
  constexpr int most = 32;
  return static_cast<std::size_t>(std::clamp(most / setup.slow, 1, cores));
}

ParallelRenderer::ParallelRenderer(Processor& engine, int cores)
    : engine_(engine),
      workers_(thread_count(engine.setup(), cores)),
      pool_(workers_.size(), jobs_per_thread * workers_.size(),
            [this](Job& job, std::size_t index) { draw(job, workers_[index]); }) {}

std::size_t ParallelRenderer::submit() {
  LatchedFrame& latched = pool_.next().latched;
  if (!engine_.latch(latched)) return 0;
  holds_video_ = !latched.live.videos.empty();
  pool_.submit();
  return latched.timing.samples;
}

void ParallelRenderer::draw(Job& job, Worker& worker) const {
  const LatchedFrame& latched = job.latched;
  if (worker.program != latched.program || !worker.spot_killer) {
    worker.spot_killer.reset();
    worker.program = latched.program;
    worker.spot_killer.emplace(worker.program->rig, engine_.setup());
  }
  SpotKiller& spot_killer = worker.spot_killer.value();
  Beam& beam = spot_killer.beam();
  if (!job.samples) job.samples = beam.samples();
  spot_killer.draw(latched.values, latched.timing, latched.live);
  std::swap(beam.samples(), *job.samples);
}

std::size_t ParallelRenderer::deliver(std::span<float> out) {
  const Job& job = pool_.retire();
  if (job.samples) engine_.complete(job.latched, *job.samples, out);
  return job.latched.timing.samples;
}

}  // namespace animac
