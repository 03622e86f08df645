#pragma once

#include <optional>
#include <vector>

#include "core/engine/engine.hpp"
#include "platform/ordered_pool.hpp"

namespace animac {

// Draws an off-line engine's frames on several cores. Values and a scope's corrections have a
// memory, so those stay on the caller's thread, and the samples are the same as the engine's own.
class ParallelRenderer {
 public:
  // Every hand and every frame takes memory, and more as the beam is slowed.
  static std::size_t thread_count(const OutputSetup& setup, int cores) noexcept;

  // `engine` outlives the office.
  ParallelRenderer(Engine& engine, int cores);

  bool is_empty() const noexcept { return pool_.is_empty(); }
  bool is_full() const noexcept { return pool_.is_full() || (holds_video_ && !is_empty()); }

  // Takes on the engine's next frame, and gives its length in samples. The engine must be ready to
  // sketch, and the office not full.
  std::size_t submit();

  // Writes the oldest frame's samples at the start of `out`, and gives their number.
  std::size_t deliver(std::span<float> out);

 private:
  struct Job {
    LatchedFrame latched;
    std::optional<Samples> samples;
  };

  struct Worker {
    std::shared_ptr<const Program> program;
    std::optional<GuardedBeam> beam;
  };

  void draw(Job& job, Worker& worker) const;

  Engine& engine_;
  bool holds_video_ = false;
  std::vector<Worker> workers_;  // one for each hand
  OrderedPool<Job> pool_;
};

}  // namespace animac
