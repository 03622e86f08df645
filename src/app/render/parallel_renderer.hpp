#pragma once

#include <optional>
#include <vector>

#include "core/engine/processor.hpp"
#include "platform/ordered_pool.hpp"

namespace animac {

// Draws an off-line engine's frames on several cores. Parameters and scope corrections are
// stateful, so they stay on the caller's thread. The samples are the same as the engine's own.
class ParallelRenderer {
 public:
  // Limited because each thread and queued frame takes memory, and more when the beam is slowed.
  static std::size_t thread_count(const OutputSetup& setup, int cores) noexcept;

  // `engine` must outlive this.
  ParallelRenderer(Processor& engine, int cores);

  bool is_empty() const noexcept { return pool_.is_empty(); }
  bool is_full() const noexcept { return pool_.is_full() || (holds_video_ && !is_empty()); }

  // Queues the engine's next frame and returns its length in samples. The engine must be ready to
  // latch, and the queue not full. A frame with a voice is left to the engine, and gives 0.
  std::size_t submit();

  // Writes the oldest frame's samples at the start of `out`, and returns their number.
  std::size_t deliver(std::span<float> out);

 private:
  struct Job {
    LatchedFrame latched;
    std::optional<Samples> samples;
  };

  struct Worker {
    std::shared_ptr<const Program> program;
    std::optional<SpotKiller> spot_killer;
  };

  void draw(Job& job, Worker& worker) const;

  Processor& engine_;
  bool holds_video_ = false;
  std::vector<Worker> workers_;  // one for each thread
  OrderedPool<Job> pool_;
};

}  // namespace animac
