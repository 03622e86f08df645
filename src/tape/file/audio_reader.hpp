#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace animac {

// Sound or signal that can be read from anywhere.
class Tracks {
 public:
  virtual ~Tracks() = default;

  virtual int rate_hz() const noexcept = 0;
  virtual int channels() const noexcept = 0;
  virtual std::int64_t frames() const noexcept = 0;
  virtual bool has_8_bits() const noexcept { return false; }

  // Fills whole interleaved frames. What lies outside, or cannot be read, is silence.
  virtual void read(std::int64_t first, std::span<float> out) = 0;

  double length_s() const noexcept { return static_cast<double>(frames()) / rate_hz(); }
};

// The channels of several files side by side. Throws Error.
std::shared_ptr<Tracks> open_tracks(std::span<const std::filesystem::path> files);

// A file of sound, within the limits that a show sets. Throws Error, also for a control tape.
std::shared_ptr<Tracks> open_sound(const std::filesystem::path& file);

// Some channels, each held within ±1. One that the source lacks repeats its last.
std::shared_ptr<Tracks> some_tracks(std::shared_ptr<Tracks> source, int first, int count);

// With no delay. Reading straight on is quickest.
std::shared_ptr<Tracks> resampled(std::shared_ptr<Tracks> source, int rate_hz);

// In stereo at this rate, fading in and out at its ends.
std::shared_ptr<Tracks> for_loudspeakers(std::shared_ptr<Tracks> source, int rate_hz);

// As `resampled`, and bit for bit the same wherever reading begins. A leap costs more.
std::shared_ptr<Tracks> repeatably_resampled(std::shared_ptr<Tracks> source, int rate_hz);

}  // namespace animac
