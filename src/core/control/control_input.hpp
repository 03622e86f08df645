#pragma once

#include <cstdint>

namespace animac {

// The kind of physical control. One MIDI message can be read as several of these.
enum class Source : std::uint8_t {
  cc,
  cc_pair,      // 14 bits
  nrpn,         // 14 bits
  nrpn_coarse,  // its high 7 alone
  note,
  key_pressure,
  pressure,
  bend,
  program,      // one program change, as a button
  any_program,  // all program changes, as a dial
  axis,         // of a joystick, whose number is the channel
  button,
  voltage,  // an audio input
  gate,     // the same, as a button
};

constexpr bool has_14_bits(Source source) noexcept {
  return source == Source::cc_pair || source == Source::nrpn || source == Source::bend ||
         source == Source::axis;
}

// True for a knob or a fader, false for a control that springs back.
constexpr bool holds_position(Source source) noexcept { return source <= Source::nrpn_coarse; }

constexpr bool is_joystick(Source source) noexcept {
  return source == Source::axis || source == Source::button;
}
constexpr bool is_cv_input(Source source) noexcept { return source >= Source::voltage; }

// One movement of one knob, key or jack.
struct ControlInput {
  Source source = Source::cc;
  std::uint8_t port = 0;
  std::uint8_t channel = 1;
  int number = 0;
  int position = 0;  // in 7 or 14 bits
  float level = 0;   // of a voltage, instead of a position
  double time_s = 0;

  // From 0 to 1. The integer range has no midpoint, so each half has its own scale and 64 is exact.
  constexpr double normalized() const noexcept {
    const double middle = has_14_bits(source) ? 8192 : 64;
    return position <= middle ? position / (2 * middle)
                              : 0.5 + (position - middle) / (2 * middle - 2);
  }

  constexpr bool is_down() const noexcept {
    return source == Source::note ? position > 0 : normalized() >= 0.5;
  }
  // For a control that springs back.
  constexpr bool is_at_rest() const noexcept {
    return source == Source::axis ? normalized() == 0.5 : !is_down();
  }
};

// The inverse of `ControlInput::normalized`.
constexpr int position_at(double normalized, Source source) noexcept {
  const double middle = has_14_bits(source) ? 8192 : 64;
  const double exact =
      normalized <= 0.5 ? normalized * 2 * middle : middle + (normalized - 0.5) * (2 * middle - 2);
  return static_cast<int>(2 * exact + 1) / 2;
}

}  // namespace animac
