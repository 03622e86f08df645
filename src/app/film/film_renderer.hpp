#pragma once

#include <functional>
#include <future>

#include "app/film/film_sink.hpp"
#include "app/film/letterbox.hpp"
#include "platform/ordered_pool.hpp"
#include "screen/screen.hpp"

namespace animac {

// Develops a film's pictures on several cores, and hands them to the sink in order with the sound.
// Only the exposure passes from one picture to the next, so any number of cores gives the same.
class FilmRenderer {
 public:
  // `sink` outlives the darkroom. `delivered` is called after each picture, and may throw.
  FilmRenderer(const PicturePlan& plan, const ScreenSetup& scope, int cores, FilmSink& sink,
               std::function<void()> delivered);

  void add_sound(std::span<const float> stereo);
  void add_picture(Screen& screen);  // as it stands now

  // Delivers all that is left.
  void finish();

  bool saw_light() const noexcept { return saw_light_; }

 private:
  struct Job {
    explicit Job(const PicturePlan& plan) : letterbox(plan) {}

    std::vector<float> sound;  // that comes before it
    std::optional<Screen> screen;
    std::future<AutoExposure> meter;
    std::promise<AutoExposure> next_meter;
    Letterbox letterbox;
    std::string bytes;
    bool is_lit = false;
  };

  void render_job(Job& job) const;
  void deliver();

  FilmSink& sink_;
  std::function<void()> delivered_;
  std::vector<float> sound_;
  std::future<AutoExposure> auto_exposure_;  // as the last picture will leave it
  bool saw_light_ = false;
  OrderedPool<Job> pool_;
};

}  // namespace animac
