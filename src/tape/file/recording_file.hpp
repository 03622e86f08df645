#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "tape/file/audio_reader.hpp"

namespace animac {

// libsndfile spoils a file whose chunks are much larger, and does not say so.
inline constexpr std::size_t max_chunk_bytes = 40000;

struct RecordingFormat {
  int rate_hz = 0;
  int channels = 0;
  double stamp_s = 0;       // the time of its first sample, for Broadcast WAV
  std::string description;  // likewise
  std::string chunk_id;     // four letters, or none
  std::string chunk;
};

// Throws Error if a recording could not be made there, or would replace a file unasked.
void check_recordable(const std::filesystem::path& path, bool overwrite);

// A float WAV, or RF64 once it is large, that keeps what it has whatever happens. Everything but
// reading throws Error.
class RecordingFile final : public AudioReader {
 public:
  RecordingFile(const std::filesystem::path& path, const RecordingFormat& format, bool overwrite);
  ~RecordingFile() override;

  const std::filesystem::path& path() const noexcept;
  int rate_hz() const noexcept override;
  int channels() const noexcept override;
  std::int64_t frames() const noexcept override;
  void read(std::int64_t first, std::span<float> out) override;

  // All of them or, on a full disk, none; the file is then closed.
  void append(std::span<const float> interleaved);
  // Over frames that are there.
  void rewrite(std::int64_t first, std::span<const float> interleaved);

  // Brings the header up to date, so that a crash loses nothing that came before.
  void flush_header();
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace animac
