#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "tape/file/audio_reader.hpp"

namespace animac {

// libsndfile silently corrupts a file whose chunks are much larger.
inline constexpr std::size_t max_chunk_bytes = 40000;

struct RecordingFormat {
  int rate_hz = 0;
  int channels = 0;
  double stamp_s = 0;                         // the time of its first sample, for Broadcast WAV
  std::string description;                    // likewise
  std::map<std::string, std::string> chunks;  // by their four letters
};

// Throws Error if the path cannot be recorded to, or if it exists and `overwrite` is not set.
void check_recordable(const std::filesystem::path& path, bool overwrite);

// A float WAV file (RF64 once it is large) that stays valid after a crash or a full disk. Every
// call but reading may throw Error.
class RecordingFile final : public AudioReader {
 public:
  RecordingFile(const std::filesystem::path& path, const RecordingFormat& format, bool overwrite);
  ~RecordingFile() override;

  const std::filesystem::path& path() const noexcept;
  int rate_hz() const noexcept override;
  int channels() const noexcept override;
  std::int64_t frames() const noexcept override;
  void read(std::int64_t first, std::span<float> out) override;

  // Appends all the frames or, on a full disk, none; the file is then closed.
  void append(std::span<const float> interleaved);
  // Overwrites existing frames.
  void rewrite(std::int64_t first, std::span<const float> interleaved);

  // Updates the header, so that a crash loses nothing written so far.
  void flush_header();
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace animac
