#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace animac {

enum class CommandType : std::uint8_t {
  scene,
  store,
  morph,
  neutral,
  blackout,
  bank,
  next_bank,
  previous_bank,
  bone,
  next_bone,
  previous_bone,
  rig,
  next_rig,
  previous_rig,
  tap,
  clock,
  start,
  stop,
  resume,
  // For the tape.
  play,
  rewind,
  reverse,
  faster,
  slower,
  speed,
  scrub,
  next_frame,
  previous_frame,
  loop,
  loop_start,
  loop_end,
  record,
  arm,
  disarm,
  touch,
  undo,
  // For the keys.
  key,
  run_keys,
  keys_on,
  keys_back,
  // Internal: no file can name these.
  key_seek,
  seek,
  skip,
  time_code,
  locate,
  learn,
};

// The words for a control's `action`, in the order of `CommandType`.
inline constexpr auto command_words = std::to_array<std::string_view>(
    {"scene",     "store",         "morph",      "neutral",        "blackout",      "bank",
     "next_bank", "previous_bank", "bone",       "next_bone",      "previous_bone", "rig",
     "next_rig",  "previous_rig",  "tap",        "clock",          "start",         "stop",
     "continue",  "play",          "rewind",     "reverse",        "faster",        "slower",
     "speed",     "scrub",         "next_frame", "previous_frame", "loop",          "loop_start",
     "loop_end",  "record",        "arm",        "disarm",         "touch",         "undo",
     "key",       "run_keys",      "keys_on",    "keys_back"});
static_assert(command_words.size() == static_cast<std::size_t>(CommandType::key_seek));

// Whether it selects one of several by `number`.
constexpr bool takes_number(CommandType type) noexcept {
  return type == CommandType::scene || type == CommandType::store || type == CommandType::bank ||
         type == CommandType::bone || type == CommandType::rig;
}

// A control event that does not set a parameter.
struct ControlCommand {
  CommandType type = CommandType::neutral;
  // Counts from 1. For `clock` it is pulses per beat, for `learn` 1 or 0, for `next_frame` a signed
  // number of frames, and for `time_code` the data byte.
  int number = 0;
  // For `morph`, the second scene. For a switch, 1 is on, -1 is off and 0 toggles. For a loop
  // point, 1 means that `amount` is its time.
  int other = 0;
  // For `morph` and `scrub`, a fraction from 0 to 1; for `locate`, beats; otherwise seconds or
  // speed.
  float amount = 0;

  constexpr bool switch_state(bool is_on) const noexcept { return other == 0 ? !is_on : other > 0; }
};

}  // namespace animac
