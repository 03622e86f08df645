#include "app/film/film_renderer.hpp"

#include <utility>

namespace animac {
namespace {

// Each hand needs a screen of its own, so huge pictures get few.
std::size_t developers_for(const PicturePlan& plan, const ScreenSetup& scope, int cores) {
  constexpr double most_bytes = 2e9;
  const double bytes = (scope.cables.has_colour() ? 64.0 : 32.0) * plan.width * plan.height;
  return static_cast<std::size_t>(std::clamp<double>(most_bytes / bytes - 2, 1, cores));
}

// With two to spare, no hand waits while the caller takes a picture or writes one.
std::size_t prints_for(std::size_t hands) { return hands > 1 ? hands + 2 : 1; }

}  // namespace

Darkroom::Darkroom(const PicturePlan& plan, const ScreenSetup& scope, int cores, FilmSink& sink,
                   std::function<void()> delivered)
    : sink_(sink),
      delivered_(std::move(delivered)),
      line_(
          developers_for(plan, scope, cores), prints_for(developers_for(plan, scope, cores)),
          [this](Print& print, std::size_t /*hand*/) { develop(print); }, plan) {
  std::promise<Meter> fresh;
  fresh.set_value({});
  meter_ = fresh.get_future();
}

void Darkroom::add_sound(std::span<const float> stereo) {
  sound_.insert(sound_.end(), stereo.begin(), stereo.end());
}

void Darkroom::add_picture(Screen& screen) {
  if (line_.is_full()) deliver();
  Print& print = line_.next();
  print.sound = std::exchange(sound_, {});
  screen.hand_over(print.screen ? *print.screen : print.screen.emplace(screen));
  print.next_meter = {};
  print.meter = std::exchange(meter_, print.next_meter.get_future());
  line_.submit();
}

void Darkroom::develop(Print& print) const {
  if (!print.screen) return;
  // If this throws the promise is broken, and the next picture does not wait for ever.
  std::promise<Meter> next = std::move(print.next_meter);
  const Picture& picture = print.screen->picture([&](const Meter::Reading& reading) {
    Meter meter = print.meter.get();
    meter.adapt(reading);
    next.set_value(meter);
    return meter;
  });
  print.is_lit = std::ranges::any_of(picture.rgb, [](std::uint8_t level) { return level > 0; });
  sink_.encode(print.mount.around(picture), print.bytes);
}

void Darkroom::deliver() {
  const Print& print = line_.retire();
  saw_light_ = saw_light_ || print.is_lit;
  sink_.add_sound(print.sound);
  sink_.add_picture(print.bytes);
  delivered_();
}

void Darkroom::finish() {
  while (!line_.is_empty()) deliver();
  sink_.add_sound(std::exchange(sound_, {}));
}

}  // namespace animac
