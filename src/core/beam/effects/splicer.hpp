#pragma once

#include <array>
#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>
#include <glm/vec4.hpp>
#include <span>

#include "core/base/bounded_vector.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/samples.hpp"

namespace animac::effects {

// Where on the screen a piece is drawn.
struct Placement {
  // Leaves `centre` where it is.
  static Placement about(glm::vec2 centre, const glm::mat2& matrix,
                         float depth_scale = 1) noexcept {
    return {matrix, {centre - matrix * centre, 0}, depth_scale};
  }

  glm::mat2 matrix{1};
  glm::vec3 shift{0};
  float depth_scale = 1;
};

// Makes one closed drawing from pieces of others, joined by eased jumps. Pieces start and end
// between samples, and a jump shrinks to nothing as its ends meet, so no change is a step.
class Splicer {
 public:
  // A closed drawing that has been stored.
  struct Loop {
    std::size_t first = 0;
    float length = 0;
  };

  // A piece may start and end this many samples beyond the ends of its loop.
  static constexpr float most_overlap = 2;
  // With Z, a piece fades in and out over this many samples.
  static constexpr float fade_samples = 3;

  struct Piece {
    Loop loop;
    float from = 0, to = 0;  // in samples
    float duration = 0;      // its share of the time
    Placement placement;
    float level = 1;
    // Below 1 it is moved toward the piece before, or if first the next, to grow from there.
    float presence = 1;
  };

  // The loops that it holds at once have `max_samples` in all, and a few hundred more.
  Splicer(std::size_t max_samples, bool can_blank);

  // For the move in a jump, whether Z hides it or not.
  static float jump_samples(float distance, bool can_blank) noexcept;

  // It yields through this until it is next cleared.
  void clear(Yield yield) noexcept;
  Loop store(const Samples& samples, std::size_t size) noexcept;
  void add(const Piece& piece) noexcept;

  // Fills a drawing with the pieces, in order. `seam` is the share of the closing jump that comes
  // before the drawing's end. Returns false if there are none.
  bool play(const FrameTiming& timing, float seam, Samples& samples) noexcept;
  // The same for pieces that were cut in order from one loop, whose seam stays where it was.
  bool play_cut(const FrameTiming& timing, Samples& samples) noexcept;

 private:
  struct Point {
    glm::vec4 place;  // x, y, depth and Z
    glm::vec3 colour;
  };

  // A piece, and the jump to it.
  struct Leg {
    Piece piece;
    Point start, end;
    float wait = 0, move = 0;
    float darkness = 0;  // of the jump, and so how far the pieces fade beside it
  };

  // Where to write a run of samples.
  struct Run {
    static constexpr std::size_t most = 32;

    float *x, *y, *depth, *z, *red, *green, *blue;
    std::size_t size;
  };

  bool is_tinted() const noexcept { return !colours_.empty(); }
  void read(const Piece& piece, float start, float speed, Run run) const noexcept;
  Point point_at(const Piece& piece, float position) noexcept;
  float plan_jumps(float most_samples) noexcept;

  bool can_blank_;
  PacedYield paced_;
  BoundedVector<std::array<float, 4>> places_;  // as in a Point
  BoundedVector<glm::vec3> colours_;            // of as many of those as have been tinted
  BoundedVector<Leg> legs_;
};

}  // namespace animac::effects
