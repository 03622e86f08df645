#include "tape/stream/song.hpp"

#include <utility>

namespace animac {
namespace {

class TrimmedTracks final : public AudioReader {
 public:
  TrimmedTracks(std::shared_ptr<AudioReader> source, double from_s)
      : source_(std::move(source)), first_(std::llround(from_s * source_->rate_hz())) {}

  int rate_hz() const noexcept override { return source_->rate_hz(); }
  int channels() const noexcept override { return source_->channels(); }
  std::int64_t frames() const noexcept override {
    return std::max<std::int64_t>(source_->frames() - first_, 0);
  }
  void read(std::int64_t first, std::span<float> out) override {
    source_->read(first_ + first, out);
  }

 private:
  std::shared_ptr<AudioReader> source_;
  std::int64_t first_;
};

// Within 20 dB, in the first second in which the tape is not silent.
bool sounds_alike(AudioReader& taped, AudioReader& song) {
  if (taped.channels() != song.channels()) return false;
  std::vector<float> ours, theirs;
  for (std::int64_t first = 0; first < taped.frames(); first += tape_rate_hz) {
    ours.resize(std::min<std::int64_t>(tape_rate_hz, taped.frames() - first) * taped.channels());
    taped.read(first, ours);
    if (std::ranges::all_of(ours, [](float sample) { return std::abs(sample) < 1e-3F; })) continue;
    theirs.resize(ours.size());
    song.read(first, theirs);
    double power = 0;
    double error = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) {
      power += std::pow(ours[i], 2);
      error += std::pow(ours[i] - theirs[i], 2);
    }
    return error < power / 100;
  }
  return false;
}

}  // namespace

std::shared_ptr<AudioReader> aligned_with_tape(std::shared_ptr<AudioReader> song,
                                               TapeReader& tape) {
  const std::shared_ptr<AudioReader> taped = tape.stamp() > 0 ? tape.sound() : nullptr;
  if (!taped) return song;
  std::shared_ptr<AudioReader> rest =
      std::make_shared<TrimmedTracks>(song, to_seconds(tape.stamp()));
  return sounds_alike(*taped, *deterministically_resampled(rest, tape_rate_hz)) ? rest : song;
}

}  // namespace animac
