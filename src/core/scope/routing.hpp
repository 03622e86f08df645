#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

inline constexpr int max_channels = 256;

enum class Signal {
  silence,
  x,
  y,
  z,
  depth,
  red,
  green,
  blue,
  sound,
  sync,
  sound_left,
  sound_right,
  x_left,
  x_right,
  slit,
  audio_left,
  audio_right,
  mix_left,
  mix_right,
  value
};

// Each colour carries its fraction of Z.
constexpr bool is_light(Signal signal) noexcept {
  return signal == Signal::z || signal == Signal::red || signal == Signal::green ||
         signal == Signal::blue;
}

constexpr bool is_mix(Signal signal) noexcept {
  return signal == Signal::mix_left || signal == Signal::mix_right;
}

// Whether it has the picture as sound.
constexpr bool is_beam_sound(Signal signal) noexcept {
  return signal == Signal::audio_left || signal == Signal::audio_right || is_mix(signal);
}

// Whether it has the song.
constexpr bool is_sound(Signal signal) noexcept {
  return is_mix(signal) || signal == Signal::sound || signal == Signal::sound_left ||
         signal == Signal::sound_right;
}

// What each output carries, in order.
struct Routing {
  std::vector<Signal> outputs{Signal::x, Signal::y, Signal::z};
  std::vector<std::string> values;  // the parameter path of each `Signal::value`, in order

  int channels() const noexcept { return static_cast<int>(outputs.size()); }
  bool carries(Signal signal) const noexcept { return std::ranges::count(outputs, signal) > 0; }

  // Without Z or a colour the beam is always on, and its route must be planned for that.
  bool can_blank() const noexcept { return std::ranges::any_of(outputs, is_light); }

  bool has_colour() const noexcept {
    return carries(Signal::red) || carries(Signal::green) || carries(Signal::blue);
  }

  bool has_stereo() const noexcept { return carries(Signal::x_left) || carries(Signal::x_right); }

  // Whether a scope on these outputs gets both of its axes.
  bool deflects() const noexcept {
    return (carries(Signal::x) || has_stereo()) && carries(Signal::y);
  }

  bool carries_sound() const noexcept { return std::ranges::any_of(outputs, is_sound); }

  bool operator==(const Routing&) const = default;
};

// Removes trailing silent outputs.
Routing trimmed(Routing routing);

// Reads "x,y,-,z" or "x=9,y=10,z=11"; a word with a dot is a parameter path. Throws UsageError.
Routing parse_routing(std::string_view text);

// In a form that `parse_routing` reads back.
std::string to_string(const Routing& routing);

}  // namespace animac
