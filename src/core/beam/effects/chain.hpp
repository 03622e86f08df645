#pragma once

#include <functional>
#include <vector>

#include "core/beam/effects/pass.hpp"

namespace animac::effects {

// Runs a rig's effects. The last is asked for the picture, and each asks the one before for a
// drawing of the length that it needs, so a figure that gets few samples is planned for them.
class Chain {
 public:
  // Draws the plain figure, uncropped, into the samples. Returns false if there is none.
  using Figure = std::function<bool(const Values&, const FrameTiming&, const LiveInputs&)>;

  // `rig` and `samples` outlive it.
  Chain(const Rig& rig, Samples& samples, bool can_blank, Figure figure);

  // If not, the picture is the plain figure.
  bool is_on(const Values& values) const noexcept;

  // Leaves the picture in the samples, cropped. Returns false if there is none.
  bool draw(const Values& values, const FrameTiming& timing, const LiveInputs& live) noexcept;

 private:
  friend struct Pass;

  // The figure through the first `count` effects.
  bool draw_through(std::size_t count, const Values& values, const FrameTiming& timing,
                    const LiveInputs& live, std::size_t tap) noexcept;

  const Rig& rig_;
  Samples& samples_;
  bool can_blank_;
  Figure figure_;
  std::vector<std::size_t> echoes_before_;  // for each effect, and then for the end
  // An echo keeps drawings while the effects before it run again, so those have another.
  std::vector<Workspace> workspaces_;
};

}  // namespace animac::effects
