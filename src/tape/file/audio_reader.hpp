#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace animac {

// Random-access multichannel audio.
class AudioReader {
 public:
  virtual ~AudioReader() = default;

  virtual int rate_hz() const noexcept = 0;
  virtual int channels() const noexcept = 0;
  virtual std::int64_t frames() const noexcept = 0;
  virtual bool has_8_bits() const noexcept { return false; }

  // Fills whole interleaved frames. Frames that are out of range or unreadable are silent.
  virtual void read(std::int64_t first, std::span<float> out) = 0;

  double length_s() const noexcept { return static_cast<double>(frames()) / rate_hz(); }
};

// Opens several files as one, with their channels concatenated. Throws Error.
std::shared_ptr<AudioReader> open_audio_files(std::span<const std::filesystem::path> files);

// A file of sound, within the limits that a show sets. Throws Error, also for a control tape.
std::shared_ptr<AudioReader> open_sound(const std::filesystem::path& file);

// A range of channels, clamped to ±1. Channels past the source's last repeat that one.
std::shared_ptr<AudioReader> select_channels(std::shared_ptr<AudioReader> source, int first,
                                             int count);

// Adds no delay. Sequential reads are fastest.
std::shared_ptr<AudioReader> resampled(std::shared_ptr<AudioReader> source, int rate_hz);

// In stereo at this rate, fading in and out at its ends.
std::shared_ptr<AudioReader> for_loudspeakers(std::shared_ptr<AudioReader> source, int rate_hz);

// As `resampled`, and bit for bit the same wherever reading begins. A leap costs more.
std::shared_ptr<AudioReader> deterministically_resampled(std::shared_ptr<AudioReader> source,
                                                         int rate_hz);

}  // namespace animac
