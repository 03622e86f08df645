#include "app/film/film_renderer.hpp"

#include <utility>

namespace animac {
namespace {

// Each thread needs its own screen, so huge pictures get few threads.
std::size_t film_thread_count(const PicturePlan& plan, const ScreenSetup& scope, int cores) {
  constexpr double most_bytes = 2e9;
  const double bytes = (scope.channel_map.has_colour() ? 64.0 : 32.0) * plan.width * plan.height;
  return static_cast<std::size_t>(std::clamp<double>(most_bytes / bytes - 2, 1, cores));
}

// With two spare jobs, no thread idles while the caller captures or writes a picture.
std::size_t film_job_count(std::size_t threads) { return threads > 1 ? threads + 2 : 1; }

}  // namespace

FilmRenderer::FilmRenderer(const PicturePlan& plan, const ScreenSetup& scope, int cores,
                           FilmSink& sink, std::function<void()> delivered)
    : sink_(sink),
      delivered_(std::move(delivered)),
      pool_(
          film_thread_count(plan, scope, cores),
          film_job_count(film_thread_count(plan, scope, cores)),
          [this](Job& job, std::size_t /*thread_index*/) { render_job(job); }, plan) {
  std::promise<AutoExposure> fresh;
  fresh.set_value({});
  auto_exposure_ = fresh.get_future();
}

void FilmRenderer::add_sound(std::span<const float> stereo) {
  sound_.insert(sound_.end(), stereo.begin(), stereo.end());
}

void FilmRenderer::add_picture(Screen& screen) {
  if (pool_.is_full()) deliver();
  Job& job = pool_.next();
  job.sound = std::exchange(sound_, {});
  screen.snapshot_into(job.screen ? *job.screen : job.screen.emplace(screen));
  job.next_meter = {};
  job.meter = std::exchange(auto_exposure_, job.next_meter.get_future());
  pool_.submit();
}

void FilmRenderer::render_job(Job& job) const {
  if (!job.screen) return;
  // If this throws the promise is broken, and the next picture does not wait for ever.
  std::promise<AutoExposure> next = std::move(job.next_meter);
  const Picture& picture = job.screen->picture([&](const AutoExposure::Reading& reading) {
    AutoExposure meter = job.meter.get();
    meter.adapt(reading);
    next.set_value(meter);
    return meter;
  });
  job.is_lit = std::ranges::any_of(picture.rgb, [](std::uint8_t level) { return level > 0; });
  sink_.encode(job.letterbox.around(picture), job.bytes);
}

void FilmRenderer::deliver() {
  const Job& job = pool_.retire();
  saw_light_ = saw_light_ || job.is_lit;
  sink_.add_sound(job.sound);
  sink_.add_picture(job.bytes);
  delivered_();
}

void FilmRenderer::finish() {
  while (!pool_.is_empty()) deliver();
  sink_.add_sound(std::exchange(sound_, {}));
}

}  // namespace animac
