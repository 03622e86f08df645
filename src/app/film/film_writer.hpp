#pragma once

#include <functional>
#include <memory>

#include "app/film/film_camera.hpp"
#include "app/film/film_renderer.hpp"
#include "app/film/soundtrack.hpp"

namespace animac {

// Writes the planned film of a signal, atomically and in constant memory. Everything throws Error.
class FilmWriter {
 public:
  // `samples` is the signal's length in sample frames. `progress` receives the fraction done, and
  // may throw to cancel.
  FilmWriter(const PicturePlan& plan, const ScreenSetup& scope, std::int64_t samples,
             std::optional<SoundtrackChannels> soundtrack, std::optional<int> cores,
             std::function<void(double)> progress);
  FilmWriter(const FilmWriter&) = delete;
  FilmWriter& operator=(const FilmWriter&) = delete;

  FilmCamera& camera() noexcept { return camera_; }

  // The same sample frames twice: as the scope gets them, and with the soundtrack's channels.
  void feed(std::span<const float> shown, std::span<const float> heard);
  void commit();

  bool saw_light() const noexcept { return renderer_.saw_light(); }

 private:
  void report() const;

  std::size_t channels_;
  std::int64_t samples_;
  std::int64_t done_ = 0;
  std::optional<SoundtrackChannels> soundtrack_;
  std::function<void(double)> progress_;
  std::unique_ptr<FilmSink> sink_;
  FilmRenderer renderer_;
  FilmCamera camera_;
  std::vector<float> stereo_;
};

}  // namespace animac
