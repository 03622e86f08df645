#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/engine/processor.hpp"

namespace animac::test {

using Settings = std::vector<std::pair<std::string, double>>;

// A small skinned figure that stands still, under the default map. Its one oscillator, "sway",
// targets the arm's phi and has no depth.
inline Program figure(const Settings& changes = {}) {
  Rig rig({{"torso", navel, {0.6F, 1, 0.7F}}, {"arm", 0}, {"hand", 1}, {"leg"}}, {"sway"});
  const Settings shape{{"bone.*.length", 0.3}, {"bone.*.r", 0.05},         {"bone.torso.r", 0.12},
                       {"bone.arm.phi", 100},  {"bone.arm.theta", 20},     {"bone.hand.phi", 60},
                       {"bone.hand.joint", 1}, {"bone.hand.r", 0},         {"bone.leg.phi", 170},
                       {"camera.pitch", 10},   {"camera.perspective", 0.2}};
  for (const Settings* settings : {&shape, &changes}) {
    for (const auto& [target, value] : *settings) {
      const std::vector<ParamId> ids = rig.params().match(target);
      if (ids.empty()) throw std::invalid_argument(target);
      for (const ParamId id : ids) rig.set_rest(id, value);
    }
  }
  return {rig, {{{param_id("bone.*.phi", 1)}}}, default_controls(rig)};
}

// One sample of every signal. A beam that cannot be blanked is lit throughout.
struct Sample {
  float x = 0;
  float y = 0;
  float depth = 0;
  float sync = 0;
  float z = 1;

  bool operator==(const Sample&) const = default;
};

using Take = std::vector<Sample>;

struct DeviceSpec {
  double rate_hz = 48000;
  bool has_z = true;
  ScopeProfile profile;
};

// An engine with one sender, and a recorder on its outputs.
class EngineFixture {
 public:
  explicit EngineFixture(Program program, const DeviceSpec& device = {}, double start_s = 0)
      : engine(std::move(program), setup(device), start_s), events(engine.add_sender()) {}

  Take play(std::size_t samples, std::size_t block = 512) {
    const auto width = static_cast<std::size_t>(engine.channels());
    std::vector<float> out(samples * width, 99);
    for (std::size_t i = 0; i < samples; i += block) {
      engine.process(std::span(out).subspan(i * width, std::min(block, samples - i) * width));
    }
    Take take;
    take.reserve(samples);
    for (std::size_t i = 0; i < out.size(); i += width) {
      take.push_back({out[i], out[i + 1], out[i + 2], out[i + 3], width == 5 ? out[i + 4] : 1});
    }
    return take;
  }

  Processor engine;
  EventQueue& events;

 private:
  static OutputSetup setup(const DeviceSpec& device) {
    return {device.rate_hz, parse_routing(device.has_z ? "x,y,depth,sync,z" : "x,y,depth,sync"),
            device.profile};
  }
};

}  // namespace animac::test
