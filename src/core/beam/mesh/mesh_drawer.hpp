#pragma once

#include "core/beam/mesh/bands.hpp"
#include "core/beam/mesh/circuit_strokes.hpp"
#include "core/beam/mesh/surface_lines.hpp"
#include "core/beam/sample_budget.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {

// Draws a rig's meshes with their hidden lines removed. `place` poses them all, so that they can
// hide one another and everything else. Once the grid is finished come `find_contours`, and then
// `draw`, which makes their strokes.
//
// A voice or an effect asks for several drawings of one pose. The first two steps depend on the
// values alone, so they need not be taken again.
class MeshDrawer {
 public:
  struct Choice {
    std::size_t bone, sheet;
    const SolidMesh* mesh;
  };

  // The meshes to draw, each at a level of detail that keeps the whole rig's work in bounds.
  static std::vector<Choice> choose(const Rig& rig);
  static std::size_t max_packs(std::span<const Choice> meshes) noexcept;
  static constexpr std::size_t max_edges = 8192;  // of one mesh's visible lines

  // All but `meshes` must outlive this.
  MeshDrawer(const Rig& rig, std::span<const Choice> meshes, const ViewScene& scene,
             TriangleGrid& triangles, Visibility& visibility);

  // Whether the grid and the contours are already those of these values.
  bool is_posed_for(const Values& values, Yield yield) const noexcept;
  void place(const Values& values, const DrawStyle& style, std::span<const Solid> sheets) noexcept;
  void find_contours(const Values& values, const DrawStyle& style) noexcept;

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
    Runs contours;                   // that no triangle hides, the longest first
    const Solid* carrier = nullptr;  // its sheet, or null if it is not in this frame
    // One for each limb, as in MeshLook. Their strokes are in view space.
    std::vector<Solid> paths;
    std::vector<Surface> surfaces;
  };

  void set_paths(const Values& values, Instance& instance) const noexcept;
  bool is_lit(const Values& values, const DrawStyle& style,
              const Instance& instance) const noexcept;
  float size_of(const Values& values, const Instance& instance) const noexcept;
  void select(const Values& values, const DrawStyle& style, const Instance& instance,
              Runs& kept) noexcept;
  void draw_mesh(const Values& values, const DrawStyle& style, float samples, float frame_samples,
                 Instance& instance, Drawing& drawing) noexcept;
  void keep_lines(const Runs& runs, LineKind kind, float least, std::uint32_t bone) noexcept;
  MeshLine thinned(MeshLine line) noexcept;
  void keep_outline(MeshLine line, float least, std::uint32_t bone) noexcept;

  const Rig& rig_;
  const ViewScene& scene_;
  TriangleGrid& triangles_;
  std::vector<Instance> instances_;
  std::vector<std::uint8_t> is_mine_;
  Values posed_values_;
  bool is_posed_ = false;
  PacedYield paced_;
  Shading shading_{};
  float beside_ = 0;  // how far from a contour to look for the background
  Runs found_;        // creases or slices
  LineClipper clipper_;
  SurfaceLines lines_;
  Thinner thinner_;
  BoundedVector<LinePoint> thinned_;
  LineGraph graph_;
  Circuit circuit_;
  Bands bands_;
  CircuitStrokes strokes_;
};

}  // namespace animac
