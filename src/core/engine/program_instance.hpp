#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/base/triple_buffer.hpp"
#include "core/engine/animator.hpp"
#include "core/engine/guarded_beam.hpp"
#include "core/engine/modulator_inputs.hpp"
#include "core/scope/output.hpp"

namespace animac {

// An act with all that it needs to be played. It is built and freed off the audio thread.
class Cast {
 public:
  Cast(Act act, const OutputSetup& setup, const Feeds& feeds, std::uint32_t edition);

  // [any] These never change.
  const Act& act() const noexcept { return *act_; }
  std::uint32_t edition() const noexcept { return edition_; }

  // [view] The frame being drawn. Valid until the next call.
  const Frame& watch() noexcept { return watched_.latest(); }

 private:
  friend class Engine;

  const std::shared_ptr<const Act> act_;
  const std::uint32_t edition_;
  Legacy legacy_;
  ModulatorInputs inputs_;
  Animator animator_;
  GuardedBeam beam_;
  std::vector<std::optional<ParamId>> sent_values_;  // for each of the routing's
  std::vector<const Texture*> pictures_;             // for each of the act's videos
  Snapshot<Frame> watched_;
};

}  // namespace animac
