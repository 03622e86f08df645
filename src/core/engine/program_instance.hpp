#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/base/triple_buffer.hpp"
#include "core/engine/animator.hpp"
#include "core/engine/lead.hpp"
#include "core/engine/modulator_inputs.hpp"
#include "core/engine/spot_killer.hpp"
#include "core/engine/state_record.hpp"
#include "core/scope/output.hpp"

namespace animac {

// A program with the buffers and state to play it. It is built and freed off the audio thread.
class ProgramInstance {
 public:
  ProgramInstance(std::shared_ptr<const Program> program, const OutputSetup& setup,
                  const EnginePorts& ports, std::uint32_t generation, const ProcessorState& state,
                  std::shared_ptr<Piece> piece = nullptr);

  // [any] These never change.
  const Program& program() const noexcept { return *program_; }
  const std::shared_ptr<const Program>& shared_program() const noexcept { return program_; }
  std::uint32_t generation() const noexcept { return generation_; }

  // [control] Whether it is offered with a transition.
  bool fades_in() const noexcept { return transition_.fade_s > 0; }

  // [view] The frame being drawn. Valid until the next call.
  const Frame& latest_frame() noexcept { return published_frame_.latest(); }

 private:
  friend class Engine;
  friend class Processor;

  struct Records {
    StateRecord controls, timeline, scenes;
    unsigned stores = 0;  // when the scenes were recorded
  };

  Records empty_records();
  void publish_state() noexcept;  // [audio]
  ProcessorState saved_state();   // [control]

  const std::shared_ptr<const Program> program_;
  const std::uint32_t generation_;
  const std::shared_ptr<Piece> piece_;  // or null
  const FrameCost cost_;
  StateMigration migration_;
  Transition transition_;                   // if it is offered
  std::optional<ProcessorState> restored_;  // what it starts from, in place of the one before
  ModulatorInputs inputs_;
  Animator animator_;
  SpotKiller spot_killer_;
  std::vector<std::optional<ParamId>> cv_params_;  // for each CV output of the routing
  std::vector<const Texture*> pictures_;           // for each of the program's videos
  std::vector<const LineArt*> lines_;              // likewise
  TripleBuffer<Frame> published_frame_;
  TripleBuffer<Records> records_;
};

}  // namespace animac
