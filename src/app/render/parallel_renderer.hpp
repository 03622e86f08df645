#pragma once

#include <optional>
#include <vector>

#include "platform/ordered_pool.hpp"
#include "core/engine/engine.hpp"

namespace animac {

// Draws an off-line engine's frames on several cores. Values and a scope's corrections have a
// memory, so those stay on the caller's thread, and the samples are the same as the engine's own.
class DrawingOffice {
 public:
  // Every hand and every frame takes memory, and more as the beam is slowed.
  static std::size_t hands_for(const OutputSetup& setup, int cores) noexcept;

  // `engine` outlives the office.
  DrawingOffice(Engine& engine, int cores);

  bool is_empty() const noexcept { return line_.is_empty(); }
  bool is_full() const noexcept { return line_.is_full() || (holds_video_ && !is_empty()); }

  // Takes on the engine's next frame, and gives its length in samples. The engine must be ready to
  // sketch, and the office not full.
  std::size_t order();

  // Writes the oldest frame's samples at the start of `out`, and gives their number.
  std::size_t deliver(std::span<float> out);

 private:
  struct Job {
    Sketch sketch;
    std::optional<Samples> samples;
  };

  struct Board {
    std::shared_ptr<const Act> act;
    std::optional<GuardedBeam> beam;
  };

  void draw(Job& job, Board& board) const;

  Engine& engine_;
  bool holds_video_ = false;
  std::vector<Board> boards_;  // one for each hand
  AssemblyLine<Job> line_;
};

}  // namespace animac
