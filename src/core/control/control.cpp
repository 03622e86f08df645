#include "core/control/control.hpp"

#include <algorithm>
#include <cmath>

namespace animac {
namespace {

double curved(double normalized, double power, bool centred) noexcept {
  if (power == 1) return normalized;
  if (!centred) return std::pow(normalized, power);
  return 0.5 + std::copysign(std::pow(std::abs(2 * normalized - 1), power), normalized - 0.5) / 2;
}

}  // namespace

double Control::output_at(double normalized) const noexcept {
  return std::lerp(double{first}, double{last}, curved(normalized, curve, first == -last));
}

double Control::normalized_at(double output) const noexcept {
  if (first == last) return 0.5;
  const double along = std::clamp((output - first) / (double{last} - first), 0.0, 1.0);
  return curved(along, 1.0 / curve, first == -last);
}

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

void set_file(std::vector<Control>& controls, const std::string& name, const std::string& text) {
  if (controls.empty()) return;
  const auto file = std::make_shared<const ControlFile>(ControlFile{name, text});
  for (Control& control : controls) control.file = file;
}

std::vector<Control> overlay(std::vector<Control> under, const std::vector<Control>& over) {
  int next_layer = 0;
  for (const Control& control : under) next_layer = std::max(next_layer, control.layer + 1);
  for (const Control& control : over) under.emplace_back(control).layer += next_layer;
  return under;
}

}  // namespace animac
