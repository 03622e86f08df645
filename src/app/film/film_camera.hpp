#pragma once

#include <functional>

#include "app/film/picture_plan.hpp"
#include "screen/screen.hpp"

namespace animac {

// Films a signal on the virtual scope. Each picture's exposure is centred on the time for which it
// will be shown, so that the sound needs no shifting.
class FilmCamera {
 public:
  using PictureCallback = std::function<void(Screen&)>;

  // `samples` is the signal's length in sample frames. `on_picture` is called with the screen for
  // each picture.
  FilmCamera(const ScreenSetup& scope, const PicturePlan& plan, std::int64_t samples,
             PictureCallback on_picture);

  // The figure's repeat period, if known. It may change.
  void set_period(std::optional<double> period_s) noexcept { screen_.set_period(period_s); }

  // Call first. A signal begins with a fade, on a dark tube and an unsettled display. This starts
  // the film as though the first whole figure had always been there.
  void set_preroll(double period_s);

  // Takes whole interleaved sample frames. The last picture is produced with the last of them.
  void feed(std::span<const float> samples);

 private:
  std::int64_t samples_in(double seconds) const noexcept;
  std::int64_t next_capture() const noexcept;
  std::span<const float> feed_preroll(std::span<const float> samples);

  ScreenSetup scope_;
  double interval_s_;
  double shutter_s_;
  std::int64_t samples_;
  std::int64_t pictures_;
  PictureCallback on_picture_;
  Screen screen_;

  std::int64_t fed_ = 0;
  std::int64_t taken_ = 0;
  std::int64_t preroll_first_ = 0;  // start of the first whole figure
  std::int64_t preroll_end_ = 0;
  std::vector<float> preroll_;
};

}  // namespace animac
