#pragma once

#include <atomic>
#include <deque>
#include <memory>

#include "core/engine/cue.hpp"
#include "core/engine/program_instance.hpp"

namespace animac {

// Passes instances to the audio thread, which only borrows them and so never frees one. Neither
// side ever waits.
class Handover {
 public:
  struct PostedCue {
    Cue cue;
    ProgramInstance* instance = nullptr;  // the audio thread may not touch it until it is claimed
    std::uint32_t follows = 0;            // the generation that it can take over from
    std::uint32_t serial = 0;
  };

  // [stopped] Replaces all that it holds but the history.
  void reset(std::shared_ptr<ProgramInstance> first);

  // [control] Lets go of those that are no longer drawn.
  void free_finished();
  // [control] The one whose frame was last drawn.
  const std::shared_ptr<ProgramInstance>& playing();
  // [control] The other one in that frame, or null.
  const std::shared_ptr<ProgramInstance>& leaving();
  // [control] The last to be offered and not withdrawn, or to have begun on its cue.
  const ProgramInstance& newest();
  // [control] The same, not counting an offer that is still waiting.
  const ProgramInstance& last_taken();
  // [control] Null unless it is one of the last few.
  std::shared_ptr<const Program> program_of(std::uint32_t generation) const;

  // [control] Takes back the offer, if the audio thread has not taken it. Do so before each
  // `offer`.
  std::shared_ptr<ProgramInstance> withdraw();
  void offer(std::shared_ptr<ProgramInstance> instance);

  // [control] Adds it to the history, which may free an old program. `offer` and `cue` do so too.
  void remember(const ProgramInstance& instance);

  // [control] Takes back the cue, unless it has begun. Do so before each `cue` and `offer`.
  std::shared_ptr<ProgramInstance> withdraw_cue();
  void cue(std::shared_ptr<ProgramInstance> instance, const Cue& cue);

  // [audio] Null if there is no offer. The one before stays alive until `confirm`.
  ProgramInstance* take() noexcept { return offered_.exchange(nullptr); }
  bool has_fading_offer() const noexcept { return has_offer() && offer_fades_; }
  bool has_waiting() const noexcept { return has_offer() || standing_ != 0; }
  void confirm(const ProgramInstance& drawn, const ProgramInstance* leaving) noexcept {
    drawn_leaving_ = leaving;
    drawn_ = &drawn;
  }

  // [audio] Null if there is none. Valid until the next call. `claim` fails if it has just been
  // withdrawn.
  const PostedCue* standing_cue() noexcept;
  bool claim(const PostedCue& posted) noexcept;

 private:
  bool has_offer() const noexcept { return offered_ != nullptr; }
  void collect_cue();

  std::deque<std::shared_ptr<ProgramInstance>> instances_;  // from playing to newest
  std::deque<std::pair<std::uint32_t, std::shared_ptr<const Program>>> history_;
  std::atomic<ProgramInstance*> offered_{nullptr};
  std::atomic<bool> offer_fades_{false};
  std::atomic<const ProgramInstance*> drawn_{nullptr}, drawn_leaving_{nullptr};

  std::shared_ptr<ProgramInstance> leaving_, cued_;
  TripleBuffer<PostedCue> posted_{PostedCue{}};
  std::uint32_t cues_ = 0;
  std::atomic<std::uint32_t> standing_{0};  // a serial, which is cleared by whoever gets the cue
};

}  // namespace animac
