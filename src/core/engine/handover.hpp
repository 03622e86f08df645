#pragma once

#include <atomic>
#include <deque>
#include <memory>

#include "core/engine/program_instance.hpp"

namespace animac {

// Passes instances to the audio thread, which only borrows them and so never frees one. Neither
// side ever waits.
class Handover {
 public:
  // [stopped] Replaces all that it holds but the history.
  void reset(std::shared_ptr<ProgramInstance> first);

  // [control] The one whose frame was last drawn.
  const std::shared_ptr<ProgramInstance>& playing();
  // [control] The last to be offered and not withdrawn.
  const ProgramInstance& newest() const noexcept { return *instances_.back(); }
  // [control] Null unless it is one of the last few.
  std::shared_ptr<const Program> program_of(std::uint32_t generation) const;

  // [control] Takes back the offer, if the audio thread has not taken it. Do so before each
  // `offer`.
  std::shared_ptr<ProgramInstance> withdraw();
  void offer(std::shared_ptr<ProgramInstance> instance);

  // [audio] Null if there is no offer. The one before stays alive until `confirm`.
  ProgramInstance* take() noexcept { return offered_.exchange(nullptr); }
  void confirm(const ProgramInstance& drawn) noexcept { drawn_ = &drawn; }

 private:
  void remember(const ProgramInstance& instance);

  std::deque<std::shared_ptr<ProgramInstance>> instances_;  // from playing to newest
  std::deque<std::pair<std::uint32_t, std::shared_ptr<const Program>>> history_;
  std::atomic<ProgramInstance*> offered_{nullptr};
  std::atomic<const ProgramInstance*> drawn_{nullptr};
};

}  // namespace animac
