#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/beam/mesh/intervals.hpp"
#include "core/beam/solid.hpp"

namespace animac {

// The triangles that hide things in one frame, binned by their place on the screen. The tests are
// exact, so a line's visible part changes smoothly with the pose. Queries are in screen space.
class TriangleGrid {
 public:
  static constexpr std::uint32_t nobody = ~std::uint32_t{0};

  // Whose triangles count: those of one bone's artwork, and all others.
  struct Filter {
    std::uint32_t bone = nobody;
    bool own = true, others = true;
  };

  explicit TriangleGrid(std::size_t max_triangles);

  // Call `clear`, `add` and `finish` before any query.
  void clear() noexcept;
  void add(const glm::vec3& a, glm::vec3 b, glm::vec3 c, std::uint32_t bone) noexcept;
  // Takes corners in view space, and cuts the triangle at the near plane.
  void add_clipped(const std::array<glm::vec3, 3>& corners, const Lens& lens,
                   std::uint32_t bone) noexcept;
  void finish() noexcept;

  bool may_hide(const Box& box, const Lens& lens) const noexcept;

  // What lies under a triangle by less than `slack`, measured square to it, is not hidden.
  bool hides(const glm::vec3& point, float slack, Filter filter) noexcept;
  void cut_hidden(const glm::vec3& from, const glm::vec3& to, float slack, Filter filter,
                  Intervals& visible) noexcept;

 private:
  using Tests = std::array<float, 4>;

  // Four linear functions of a point: how far it is inside each side, and under the plane.
  struct Triangle {
    Tests x, y;  // of a corner where each is zero
    Tests per_x, per_y;
    float z, per_z;  // for the last
    std::uint32_t bone;

    Tests tests(const glm::vec3& point, float slack) const noexcept;
  };

  // A box in whole steps across `box_`, rounded down.
  struct Steps {
    glm::ivec3 low, high;
  };

  struct Cells {
    int left, bottom, right, top;

    std::size_t count() const noexcept {
      return static_cast<std::size_t>(right - left + 1) *
             static_cast<std::size_t>(top - bottom + 1);
    }
  };

  Steps steps_of(const Box& box) const noexcept;
  Cells cells_of(const Steps& steps) const noexcept;
  std::size_t cell(int column, int row) const noexcept {
    return static_cast<std::size_t>(row) * static_cast<std::size_t>(side_) +
           static_cast<std::size_t>(column);
  }
  bool fits(int side) noexcept;
  template <class Visit>
  bool any_near(const Box& space, Filter filter, Visit visit) noexcept;

  BoundedVector<Triangle> triangles_;
  std::vector<Box> boxes_;  // these three are of each triangle
  std::vector<Steps> steps_;
  std::vector<Cells> reaches_;
  Box box_{};
  int side_ = 1;
  glm::vec3 per_width_{0};
  std::vector<std::uint32_t> starts_;  // of each cell in `entries_`
  std::vector<std::uint32_t> entries_;
  std::vector<std::uint64_t> bounds_;  // of each entry, packed
  std::int64_t tests_left_ = 0;
};

}  // namespace animac
