#pragma once

#include <filesystem>
#include <span>

// The one rule by which any file is replaced.
namespace animac {

// What a writer may replace. A file that the command reads is only ever replaced by an `update`.
enum class Replace {
  nothing,   // for what people go on to work with: tapes, rigs, maps and profiles
  render,    // an earlier output that could simply be made again
  anything,  // the user has given --overwrite
  update,    // the file is being saved back, as a rig, its scenes or the settings are
};

inline Replace unless_overwriting(Replace usual, bool overwrite) {
  return overwrite ? Replace::anything : usual;
}

// Throws Error if something is there that must be kept, and UsageError for the name "-".
void check_replaceable(const std::filesystem::path& path, Replace replace);

// Throws Error if `output` is one of these, by whatever name or link.
void reject_overwriting_input(const std::filesystem::path& output,
                              std::span<const std::filesystem::path> inputs);

// Of a file that exists. Its permissions count even for a user whom they would not stop.
bool is_read_only(const std::filesystem::path& path);

// While this lives, `note_input` is remembered for `check_replaceable`. A command has one, and a
// program that uses the library none.
class InputLog {
 public:
  InputLog();
  InputLog(const InputLog&) = delete;
  InputLog& operator=(const InputLog&) = delete;
  ~InputLog();

  // While this lives, its thread is only looking at files to see what they are.
  class Pause {
   public:
    Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();
  };
};

// For whatever opens a file to read it, or knows that one will be needed. From any thread but the
// audio one.
void note_input(const std::filesystem::path& path);

}  // namespace animac
