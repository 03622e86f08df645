#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "media/output_guard.hpp"

namespace animac {

struct WavFormat {
  int rate_hz = 0;
  int channels = 0;
  int bits = 32;  // 16 and 24 are integers, 32 is float
};

// Writes a render as a WAV file of any length, whole or not at all. The same samples give the same
// bytes. Everything throws Error.
class WavWriter {
 public:
  // If `frames` is given, this writes plain WAV, which more programs read, unless the size needs
  // RF64.
  WavWriter(const std::filesystem::path& path, const WavFormat& format,
            std::optional<std::int64_t> frames = std::nullopt, Replace replace = Replace::render);
  ~WavWriter();

  void write(std::span<const float> interleaved);
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Reads a WAV file, or any other that libsndfile knows, a block at a time. Everything throws Error.
class WavReader {
 public:
  explicit WavReader(const std::filesystem::path& path);
  ~WavReader();

  int rate_hz() const noexcept;
  int channels() const noexcept;
  std::int64_t frames() const noexcept;
  bool has_8_bits() const noexcept;

  // The bytes of the first chunk with this four-letter id, unless it is longer than `most_bytes`.
  std::optional<std::string> chunk(std::string_view id, std::size_t most_bytes);

  void seek(std::int64_t frame);
  // Reads as many whole frames as fit or remain, and returns the count. Integers are scaled to ±1;
  // floats are passed through, and so may be anything.
  std::size_t read(std::span<float> interleaved);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace animac
