#pragma once

#include "core/motion/follower.hpp"
#include "core/motion/motion_spec.hpp"
#include "core/motion/oscillator.hpp"

namespace animac {

// Something that moves a figure by itself: an oscillator, a follower, a spring, a reach or a clip.
struct Mover {
  spec::Family family;
  std::size_t index;

  bool operator==(const Mover&) const = default;
};

// The one that a parameter belongs to, if any.
std::optional<Mover> owner_of(const ParamTable& params, ParamId id);
// "oscillator.sway"
std::string path_of(const ParamTable& params, Mover mover);

// The movers of a Program or a RigFile, which must outlive this.
struct Movers {
  static Movers of(const auto& source) {
    return {source.rig, source.oscillators, source.followers, source.motion};
  }

  // Those that move a parameter, or the bone that it belongs to.
  std::vector<Mover> acting_on(ParamId id) const;
  std::span<const ParamId> targets_of(Mover mover) const;
  std::span<const std::size_t> bones_of(Mover mover) const;

  // The least and the most that oscillators and followers add to a parameter, with these depths.
  Range swing_of(ParamId id, const Values& values) const;

  // A parameter's row as a knob should have it. An effect's has the default and the travel of its
  // kind, and a depth has the unit of what it moves.
  ParamSpec knob_spec(ParamId id) const;

  const Rig& rig;
  std::span<const Oscillator> oscillators;
  std::span<const Follower> followers;
  const MotionSpec& motion;
};

struct EffectField;
// Null unless the parameter is one that an effect uses.
const EffectField* effect_field(const Rig& rig, ParamId id);

// The nearest length that a musician would count, or 0.
float nearest_musical_beats(float beats);

}  // namespace animac
