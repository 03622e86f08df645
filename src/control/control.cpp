#include "control/control.hpp"

#include <algorithm>
#include <array>

namespace animac {

std::vector<Control> default_controls(const Rig& rig) {
  std::vector<Control> controls;
  for (std::size_t bone = 0; bone < std::min(rig.bones().size(), any_channel.size()); ++bone) {
    const ChannelSet channel = only_channel(static_cast<int>(bone) + 1);
    controls.push_back({{16, channel}, param_id("bone.*.theta", bone), -180, 180, Blend::add});
    controls.push_back({{17, channel}, param_id("bone.*.phi", bone), -135, 135, Blend::add});
    controls.push_back({{18, channel}, param_id("bone.*.r", bone), 0, 2, Blend::multiply});
  }
  return controls;
}

std::vector<Control> overlay(std::vector<Control> under, const std::vector<Control>& over) {
  std::array<ChannelSet, 128> taken{};
  for (const Control& control : over) taken.at(control.knob.cc) |= control.knob.channels;
  for (Control& control : under) control.knob.channels &= ~taken.at(control.knob.cc);
  std::erase_if(under, [](const Control& control) { return control.knob.channels.none(); });
  under.insert(under.end(), over.begin(), over.end());
  return under;
}

}  // namespace animac
