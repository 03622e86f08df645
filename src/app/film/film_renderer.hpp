#pragma once

#include <functional>
#include <future>

#include "app/film/film_sink.hpp"
#include "app/film/letterbox.hpp"
#include "platform/ordered_pool.hpp"
#include "screen/screen.hpp"

namespace animac {

// Renders a film's pictures on several cores, and passes them to the sink in order with the sound.
// Only the exposure carries over between pictures, so the output does not depend on the number of
// cores.
class FilmRenderer {
 public:
  // `sink` must outlive this. `delivered` is called after each picture, and may throw.
  FilmRenderer(const PicturePlan& plan, const ScreenSetup& scope, int cores, FilmSink& sink,
               std::function<void()> delivered);

  void add_sound(std::span<const float> stereo);
  void add_picture(Screen& screen);  // copies its current state

  // Delivers all that is left.
  void finish();

  bool saw_light() const noexcept { return saw_light_; }

 private:
  struct Job {
    explicit Job(const PicturePlan& plan) : letterbox(plan) {}

    std::vector<float> sound;  // the sound that precedes this picture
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
  std::future<AutoExposure> auto_exposure_;  // its state after the last queued picture
  bool saw_light_ = false;
  OrderedPool<Job> pool_;
};

}  // namespace animac
