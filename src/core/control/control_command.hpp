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
  fader,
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
    {"scene",      "store",         "morph",    "neutral",    "blackout",       "bank",
     "next_bank",  "previous_bank", "bone",     "next_bone",  "previous_bone",  "rig",
     "next_rig",   "previous_rig",  "fader",    "tap",        "clock",          "start",
     "stop",       "continue",      "play",     "rewind",     "reverse",        "faster",
     "slower",     "speed",         "scrub",    "next_frame", "previous_frame", "loop",
     "loop_start", "loop_end",      "record",   "arm",        "disarm",         "touch",
     "undo",       "key",           "run_keys", "keys_on",    "keys_back"});
static_assert(command_words.size() == static_cast<std::size_t>(CommandType::key_seek));

// Whether it selects one of several by `number`.
constexpr bool takes_number(CommandType type) noexcept {
  return type == CommandType::scene || type == CommandType::store || type == CommandType::bank ||
         type == CommandType::bone || type == CommandType::rig;
}

constexpr bool changes_rig(CommandType type) noexcept {
  return type >= CommandType::rig && type <= CommandType::previous_rig;
}

// Whether it follows a knob through its travel, and is not pressed.
constexpr bool is_continuous(CommandType type) noexcept {
  return type == CommandType::fader || type == CommandType::scrub || type == CommandType::speed;
}

// A control event that does not set a parameter. Write {type}, {type, number} or {.type, .amount},
// and use a named constructor for anything else.
struct ControlCommand {
  CommandType type = CommandType::neutral;
  // Counts from 1. For `clock` it is pulses per beat, for `learn` 1 or 0, for `next_frame` a signed
  // number of frames, for `fader` an encoder's ticks, and for `time_code` the data byte.
  int number = 0;
  int other = 0;  // only for the functions below
  // For `morph`, `fader` and `scrub`, a fraction from 0 to 1; for `locate`, beats; otherwise
  // seconds or speed.
  float amount = 0;

  // With its type alone, a switch toggles.
  static constexpr ControlCommand switched(CommandType type, bool on) noexcept {
    return {type, 0, on ? 1 : -1};
  }
  constexpr bool switch_state(bool is_on) const noexcept { return other == 0 ? !is_on : other > 0; }

  static constexpr ControlCommand morph(int from_scene, int to_scene, float share = 0) noexcept {
    return {CommandType::morph, from_scene, to_scene, share};
  }
  constexpr int to_scene() const noexcept { return other; }

  // Moves the fader between the pieces of a show. Like a vision mixer's, it brings one piece in on
  // its way up, and the next on its way down.
  static constexpr ControlCommand fader(float position) noexcept {
    return {.type = CommandType::fader, .amount = position};
  }

  // With its type alone, a loop point goes where the tape is.
  static constexpr ControlCommand loop_point(CommandType type, float time_s) noexcept {
    return {type, 0, 1, time_s};
  }
  constexpr bool has_time() const noexcept { return other != 0; }

  // The two data bytes of a MidiMessage.
  static constexpr ControlCommand time_code(int data1, int data2) noexcept {
    return {CommandType::time_code, data1, data2};
  }
  constexpr bool is_quarter_frame() const noexcept { return other == 0; }
};

}  // namespace animac
