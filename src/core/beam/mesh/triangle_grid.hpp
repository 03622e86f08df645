#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/mesh/intervals.hpp"
#include "core/beam/mesh/pack.hpp"
#include "core/beam/solid.hpp"

namespace animac {

// The triangles that hide things in one frame, in packs that are indexed by where they lie. The
// tests are exact, so a line's visible part changes smoothly with the pose. Queries are in screen
// space.
//
// A pack's box has five sides that matter: all but the back. For each of them and each line of a
// grid, there is a set of the packs that reach that line. A query intersects five of those sets.
class TriangleGrid {
 public:
  static constexpr std::uint32_t nobody = ~std::uint32_t{0};
  static constexpr std::size_t sides = 5;

  // Whose triangles count: those of one bone's artwork, and all others.
  struct Filter {
    std::uint32_t bone = nobody;
    bool own = true, others = true;
  };

  // A pack in screen space.
  struct Occluders {
    std::array<Pack<float>, 3> x, y;    // of each corner, anticlockwise
    Pack<float> z;                      // of the first
    std::array<Pack<float>, 3> normal;  // toward the eye, and 0 in a lane that hides nothing
  };

  struct Query {
    glm::vec3 from, to;
    float slack;
    Filter filter;
    std::array<const std::uint64_t*, sides> sets;
  };

  // The triangles of one bone start a new pack.
  explicit TriangleGrid(std::size_t max_packs);

  // Call this before each drawing, which gets a limited number of tests.
  void start(Yield yield) noexcept;

  // Call `clear`, `add` and `finish` before any query.
  void clear() noexcept;
  void add(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c, std::uint32_t bone) noexcept;
  // Takes corners in view space, and cuts the triangle at the near plane.
  void add_clipped(const std::array<glm::vec3, 3>& corners, const Lens& lens,
                   std::uint32_t bone) noexcept;
  // Takes corners in view space, before the near plane. Where `closed` is 1, only a triangle's
  // outside counts: the anticlockwise one if `outward` is 1, and the other if it is -1.
  void add(const TrianglePack& pack, const Pack<float>& closed, float outward, const Lens& lens,
           std::uint32_t bone) noexcept;
  void finish() noexcept;

  bool may_hide(const Box& box, const Lens& lens) const noexcept;

  // What lies under a triangle by less than `slack`, measured square to it, is not hidden.
  bool hides(const glm::vec3& point, float slack, Filter filter) noexcept;
  void cut_hidden(const glm::vec3& from, const glm::vec3& to, float slack, Filter filter,
                  Intervals& visible) noexcept;

 private:
  void add_loose() noexcept;
  std::array<std::size_t, sides> sets_for(const glm::vec3& high,
                                          const glm::vec2& low) const noexcept;

  TrianglePack loose_{};  // triangles that came one by one, and have yet to fill a pack
  std::size_t loose_count_ = 0;
  std::uint32_t loose_bone_ = nobody;

  BoundedVector<Occluders> packs_;
  std::vector<Box> boxes_;  // these two are of each pack
  std::vector<std::uint32_t> bones_;
  std::vector<Box> blocks_;  // round each run of packs
  Box box_{};
  glm::vec3 lines_per_unit_{0};
  std::size_t set_words_ = 0;
  std::vector<std::uint64_t> sets_;  // with a bit for each pack
  std::int64_t tests_left_ = 0;
  PacedYield paced_;
};

}  // namespace animac
