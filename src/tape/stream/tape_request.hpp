#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/deck/transport.hpp"
#include "tape/file/program_request.hpp"
#include "tape/stream/backing_tracks.hpp"

namespace animac {

// What the user asked of the tape machine, as they typed it.
struct TapeRequest {
  ProgramRequest program;    // which names the tape to play, and what is armed
  std::optional<int> input;  // or the device input that carries a tape's clock
  std::optional<std::string> loop;
  std::optional<double> speed;

  std::optional<std::string> record;
  bool overwrite = false;
  bool standby = false;
  bool touch = false;
  std::optional<std::string> punch;
  std::optional<int> count_in;
  std::optional<double> latency_ms;

  bool plays() const noexcept { return !program.tape.empty(); }
};

// When a tape plays, the tape machine plays the sound so that it follows the transport. This
// removes it from the backing tracks.
inline BackingRequest backing_for(const TapeRequest& tape, BackingRequest backing) {
  if (tape.plays()) backing.sound.reset();
  return backing;
}

// Throws UsageError for flags that conflict, or that need another flag.
void check_tape_flags(const TapeRequest& request);

// FROM:TO in seconds, where either may be left out. Throws UsageError.
TapeRange parse_passage(const std::string& flag, const std::string& text, TapeRange tape);

// Throws UsageError if a file that is to be written is named twice. The sound is noted as an
// input, since a tape machine opens it only after checking where it will record.
void check_distinct_files(const std::vector<std::optional<std::string>>& written,
                          const std::optional<std::string>& sound);

}  // namespace animac
