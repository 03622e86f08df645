#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace animac {

enum class Verb : std::uint8_t {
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
  // No file can name these.
  locate,
  learn,
};

// What a control's `action` may be, in the order of Verb.
inline constexpr auto verb_words = std::to_array<std::string_view>(
    {"scene", "store", "morph", "neutral", "blackout", "bank", "next_bank", "previous_bank", "bone",
     "next_bone", "previous_bone", "rig", "next_rig", "previous_rig", "tap", "clock", "start",
     "stop", "continue"});

// Whether it picks one of several by `number`.
constexpr bool picks(Verb verb) noexcept {
  return verb == Verb::scene || verb == Verb::store || verb == Verb::bank || verb == Verb::bone ||
         verb == Verb::rig;
}

// Something to be done, rather than a value to be set.
struct Order {
  Verb verb = Verb::neutral;
  int number = 0;    // counts from 1; for `clock`, pulses in a beat; for `learn`, 1 or 0
  int other = 0;     // for `morph`, the second scene
  float amount = 0;  // for `morph`, the share of the way there; for `locate`, beats
};

}  // namespace animac
