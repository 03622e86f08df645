#pragma once

#include <functional>
#include <future>

#include "platform/ordered_pool.hpp"
#include "screen/screen.hpp"
#include "app/film/letterbox.hpp"
#include "app/film/film_sink.hpp"

namespace animac {

// Develops a film's pictures on several cores, and hands them to the sink in order with the sound.
// Only the exposure passes from one picture to the next, so any number of cores gives the same.
class Darkroom {
 public:
  // `sink` outlives the darkroom. `delivered` is called after each picture, and may throw.
  Darkroom(const PicturePlan& plan, const ScreenSetup& scope, int cores, FilmSink& sink,
           std::function<void()> delivered);

  void add_sound(std::span<const float> stereo);
  void add_picture(Screen& screen);  // as it stands now

  // Delivers all that is left.
  void finish();

  bool saw_light() const noexcept { return saw_light_; }

 private:
  struct Print {
    explicit Print(const PicturePlan& plan) : mount(plan) {}

    std::vector<float> sound;  // that comes before it
    std::optional<Screen> screen;
    std::future<Meter> meter;
    std::promise<Meter> next_meter;
    Mount mount;
    std::string bytes;
    bool is_lit = false;
  };

  void develop(Print& print) const;
  void deliver();

  FilmSink& sink_;
  std::function<void()> delivered_;
  std::vector<float> sound_;
  std::future<Meter> meter_;  // as the last picture will leave it
  bool saw_light_ = false;
  AssemblyLine<Print> line_;
};

}  // namespace animac
