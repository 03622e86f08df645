#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace animac {

// All that a processor remembers. It goes by names, so it still holds at another rate or after the
// rig has been edited: whatever a program lacks is passed over.
struct ProcessorState {
  using Lists = std::map<std::string, std::vector<double>>;

  // What the performer has set: overrides, knob positions, the selection and stored scenes.
  Lists controls;
  // What runs by itself: the clock, the tempo, phases, simulations, and a tape's transport and
  // armed parameters. Clear it to keep the pose but start again.
  Lists timeline;

  // Where the next frame starts, if there is a timeline.
  std::optional<double> time_s() const;

  // When the piece that was playing began.
  double piece_origin_s() const;

  bool operator==(const ProcessorState&) const = default;
};

}  // namespace animac
