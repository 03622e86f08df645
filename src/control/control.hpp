#pragma once

#include <bitset>
#include <vector>

#include "rig/rig.hpp"

namespace animac {

inline constexpr std::size_t max_controls = 65536;  // once targets are spelt out

using ChannelSet = std::bitset<16>;
inline constexpr ChannelSet any_channel{0xffff};

// Channels count from 1, as controllers do.
constexpr ChannelSet only_channel(int channel) noexcept { return {1ULL << (channel - 1)}; }

// One physical knob or fader.
struct Knob {
  int cc = 0;
  ChannelSet channels = any_channel;
};

// How a control's output meets the value that is already there.
enum class Blend { replace, add, multiply };

// A knob wired to one value. A target that matches many values makes a control for each.
struct Control {
  static constexpr float default_smooth_s = 0.02F;

  Knob knob;
  ParamId target = 0;
  float first = 0;  // the output at 0; 64 gives the middle
  float last = 1;   // the output at 127
  Blend blend = Blend::replace;
  float smooth_s = default_smooth_s;
};

// For a rig with no controls: channel n plays bone n, and at 64 the bone is as the rig has it.
std::vector<Control> default_controls(const Rig& rig);

// `under` with `over` laid on top: for the same knob, `over` wins.
std::vector<Control> overlay(std::vector<Control> under, const std::vector<Control>& over);

}  // namespace animac
