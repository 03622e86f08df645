#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/beam/beam.hpp"
#include "core/engine/animator.hpp"

namespace animac::test {

using Settings = std::vector<std::pair<std::string, double>>;

Rig with(Rig rig, const Settings& settings);

// A file in rigs/, by its bare name.
Program shipped(const std::string& name);

// A point of the beam's path after the DAC's filter.
struct BeamPoint {
  float x, y, light, depth;
};

using Trace = std::vector<BeamPoint>;

// Draws single frames, each as it would be if it repeated.
class BeamFixture {
 public:
  explicit BeamFixture(Rig figure, double rate_hz = 192000, bool can_blank = true,
                       bool has_colour = false);

  const Samples& samples(const Values& values, FrameTiming timing = {},
                         const LiveInputs& live = {});
  Trace trace(const Values& values, FrameTiming timing = {});
  Trace trace() { return trace(rig.rest()); }
  std::size_t length(const Values& values) const;

  const Rig rig;

 private:
  double rate_hz_;
  bool can_blank_;
  Beam beam_;
};

// The mean of Z over the frame, counting only the spots that pass.
double light(const Trace& trace, const std::function<bool(const BeamPoint&)>& where);
double light(const Trace& trace);

// A trace as seen at arm's length: its light, blurred by about a hundredth of the screen.
class Glow {
 public:
  explicit Glow(const Trace& trace);

  // The fraction of the light that would have to be added or removed to make the other.
  double distance(const Glow& other) const;

 private:
  std::vector<float> pixels_;
};

}  // namespace animac::test
