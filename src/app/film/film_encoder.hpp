#pragma once

#include "app/film/film_sink.hpp"
#include "app/film/picture_plan.hpp"
#include "media/output_file.hpp"
#include "platform/child_process.hpp"

namespace animac {

// Writes a film as one file, which ffmpeg encodes as the pictures arrive.
class FilmEncoder final : public FilmSink {
 public:
  // With no rate the film is silent. `on_wait` is called while ffmpeg is busy, and may throw.
  FilmEncoder(const PicturePlan& plan, std::optional<double> sound_rate_hz,
              ChildProcess::WaitCallback on_wait);

  void encode(const Picture& picture, std::string& bytes) const override;
  void add_picture(std::string_view bytes) override;
  void add_sound(std::span<const float> stereo) override;
  void commit() override;

 private:
  void send(std::string_view bytes);
  [[noreturn]] void fail();

  PictureFormat form_;
  double interval_s_;
  std::optional<double> sound_rate_hz_;
  ChildProcess::WaitCallback on_wait_;
  OutputFile file_;
  std::unique_ptr<ChildProcess> ffmpeg_;  // destroyed before the temporary file is removed
  std::int64_t pictures_ = 0;
  std::int64_t sound_frames_ = 0;
  std::string sound_;
};

}  // namespace animac
