#pragma once

#include <span>

#include "core/rig/line_art.hpp"

namespace animac {

// The faces of a LineArt, in its axes and units, with all that can be known of them before a frame.
struct SolidMesh {
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};

  // A triangle's three corners are consecutive, and run anticlockwise seen from outside. Each also
  // stands for the edge from it to the next.
  struct Corner {
    Index point;
    Index twin = none;  // the same edge, running the other way in the next triangle
    Index normal = 0;
    float weight = 1;  // of its triangle in that normal
    bool is_sharp = false;
    bool is_closed = false;  // its triangle is on a shell with no border, so its back never shows
  };

  // Shared by the corners at one point where the surface is smooth.
  struct Normal {
    Index point;
    float slack;  // how far a smooth contour near here may lie under the faces
  };

  struct EdgePoint {
    Index edge;
    float share;
  };

  // A sharp fold, or a line where two parts pass through each other.
  struct Crease {
    Index first, end;  // in `crease_points`
    float length;
    float seen_length;
  };

  static constexpr Index next(Index corner) noexcept {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
  }

  std::size_t triangle_count() const noexcept { return corners.size() / 3; }
  Index start_of(Index edge) const noexcept { return corners[edge].point; }
  Index end_of(Index edge) const noexcept { return corners[next(edge)].point; }

  // Fills in a unit vector for each of `normals`, given where the points are. They point outward
  // even if the mesh is mirrored. Returns whether it is.
  bool find_normals(std::span<const glm::vec3> places,
                    std::span<glm::vec3> directions) const noexcept;

  std::vector<glm::vec3> points;
  std::vector<LineArt::SkinWeights> skin_weights;  // for each point, the greatest first; or none
  std::vector<std::vector<glm::vec3>> shifts;      // of each point, for each of the art's blends
  std::vector<float> heights;                      // of each point: a slice keeps to one height
  std::vector<Corner> corners;
  std::vector<Normal> normals;
  std::vector<Index> seams;  // borders, and edges with other normals on each side, once each
  std::vector<std::array<Index, 2>> wires;
  std::vector<Crease> creases;  // the most telling first
  std::vector<EdgePoint> crease_points;

  // What shows, on average from all sides. Detail goes by these, and so not by the pose.
  float seen_contours = 0, seen_creases = 0;  // lengths
  float seen_area = 0;

  Index top = 0;                             // the highest point, above which the beam starts
  float error = 0;                           // how far the faces may lie from the file's
  bool is_drawing = false;                   // flat, or mostly wires: its edges are the picture
  std::shared_ptr<const SolidMesh> coarser;  // with about a quarter of the triangles
};

}  // namespace animac
