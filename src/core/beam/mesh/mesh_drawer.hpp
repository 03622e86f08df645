#pragma once

#include "core/beam/mesh/bands.hpp"
#include "core/beam/mesh/circuit_strokes.hpp"
#include "core/beam/mesh/surface_lines.hpp"
#include "core/beam/sample_budget.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {

// Draws a rig's meshes with their hidden lines removed. Each frame, `place` poses them all, so that
// they can hide one another and everything else, and `draw` then makes their strokes.
class MeshDrawer {
 public:
  struct Choice {
    std::size_t bone, sheet;
    const SolidMesh* mesh;
  };

  // The meshes to draw, each at a level of detail that keeps the whole rig's work in bounds.
  static std::vector<Choice> choose(const Rig& rig);
  static std::size_t max_triangles(std::span<const Choice> meshes) noexcept;
  static constexpr std::size_t max_edges = 8192;  // of one mesh's visible lines

  // All but `meshes` must outlive this.
  MeshDrawer(const Rig& rig, std::span<const Choice> meshes, const ViewScene& scene,
             TriangleGrid& triangles, Visibility& visibility);

  void place(const Values& values, std::span<const Solid> sheets) noexcept;

  // Whether it draws a sheet's artwork in this frame. If not, that is plain line art.
  bool draws(std::size_t sheet) const noexcept { return is_mine_[sheet] != 0; }

  // With no Z, adds one closed chain for each mesh.
  void draw(const Values& values, const DrawStyle& style, const SampleBudget& budget,
            float frame_samples, Drawing& drawing) noexcept;

 private:
  struct Instance {
    Instance(const Rig& rig, const Choice& choice);

    std::size_t bone, sheet;
    float rest_size;
    PosedMesh posed;
    const Solid* carrier = nullptr;  // its sheet, or null if it is not in this frame
    // One for each limb, as in MeshLook. Their strokes are in view space.
    std::vector<Solid> paths;
    std::vector<Surface> surfaces;
  };

  void set_paths(const Values& values, Instance& instance) const noexcept;
  void draw_mesh(const Values& values, const DrawStyle& style, float samples, float frame_samples,
                 Instance& instance, Drawing& drawing) noexcept;
  void keep_lines(LineKind kind, float least, std::uint32_t bone) noexcept;
  void keep_outline(MeshLine line, float least, std::uint32_t bone) noexcept;

  const Rig& rig_;
  const ViewScene& scene_;
  TriangleGrid& triangles_;
  std::vector<Instance> instances_;
  std::vector<std::uint8_t> is_mine_;
  Shading shading_{};
  float beside_ = 0;  // how far from a contour to look for the background
  LineClipper clipper_;
  SurfaceLines lines_;
  LineGraph graph_;
  Circuit circuit_;
  Bands bands_;
  CircuitStrokes strokes_;
};

}  // namespace animac
