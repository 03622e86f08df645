#pragma once

#include <glm/vec2.hpp>

#include "core/beam/mesh/pack.hpp"
#include "core/rig/solid_mesh.hpp"

namespace animac {

// How many a kernel takes at once, between yields.
inline constexpr std::size_t packs_in_run = 48;

inline std::uint16_t limb_of(const std::vector<LineArt::SkinWeights>& weights,
                             std::size_t point) noexcept {
  return static_cast<std::uint16_t>(weights.empty() ? 0 : weights[point].binds[0] + 1);
}

// What each frame reads of a mesh, laid out for that. The last pack of points is filled up with
// copies of the last point.
struct PackedMesh {
  using Index = SolidMesh::Index;
  using Indices = Pack<std::int32_t>;

  // A list of terms for each pack.
  template <class Term>
  struct Sums {
    std::span<const Term> operator[](std::size_t pack) const noexcept {
      return std::span(terms).subspan(starts[pack], starts[pack + 1] - starts[pack]);
    }

    std::vector<Term> terms;
    std::vector<std::size_t> starts{0};
  };

  // How much one bind moves each point. A mesh with no skin has bind 0 alone.
  struct BindTerm {
    Pack<float> weights;
    std::size_t bind;
  };

  // How much a triangle adds to each normal. They are numbered as they lie in `triangles`.
  struct FaceTerm {
    Indices triangles;
    Pack<float> weights;
  };

  // Triangles that lie close together, in any pose.
  struct Triangles {
    std::array<Indices, 3> points;
    Pack<float> closed;  // 1 or 0
  };

  // A triangle, in the mesh's own order.
  struct Face {
    std::array<Index, 3> normals;
    bool is_closed;
  };

  explicit PackedMesh(const SolidMesh& mesh);

  static std::size_t max_triangle_packs(const SolidMesh& mesh) noexcept;

  Sums<BindTerm> skin;
  std::vector<Triangles> triangles;
  Sums<FaceTerm> normals;
  std::vector<Indices> normal_points;
  std::vector<Face> faces;
  std::vector<glm::vec2> height_ranges;  // of each face
  // Of each edge. A contour crosses a smooth one at one place, so it shares this with its twin.
  std::vector<Index> contour_keys;
  std::vector<std::uint16_t> limbs;  // of each point, as in MeshLook
};

}  // namespace animac
