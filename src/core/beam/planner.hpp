#pragma once

#include "core/beam/art/sheet.hpp"
#include "core/beam/hatch.hpp"
#include "core/beam/live_inputs.hpp"
#include "core/beam/mesh/mesh_drawer.hpp"
#include "core/beam/mesh/opaque_rasters.hpp"
#include "core/beam/part_order.hpp"
#include "core/beam/route.hpp"
#include "core/beam/sample_budget.hpp"
#include "core/beam/scan.hpp"
#include "core/beam/shade/outline.hpp"
#include "core/beam/sketch.hpp"
#include "core/beam/skin/surface_builder.hpp"
#include "core/beam/spin.hpp"

namespace animac {

namespace tour {
class Tour;
}

// Makes a frame's drawing: which strokes, in what order, when, and how bright.
class Planner {
 public:
  // `rig` outlives the planner.
  Planner(const Rig& rig, std::size_t max_samples, bool can_blank);
  ~Planner();

  // Call these before each frame, and before each picture in it. A display or the spot killer may
  // give the picture only a part of the frame, which does not make it the cycle of a note.
  void start_frame(float samples) noexcept { whole_samples_ = samples; }
  void start_picture(float samples) noexcept { picture_share_ = samples / whole_samples_; }

  // Null if there is nothing to draw. Valid until the next call.
  const Drawing* plan(const Values& values, const DrawStyle& style, float frame_samples,
                      const LiveInputs& live) noexcept;

  const ViewScene& scene() const noexcept { return scene_; }
  bool has_meshes() const noexcept { return meshes_ != nullptr; }

 private:
  void gather_triangles(const Values& values, const DrawStyle& style) noexcept;
  void draw_bones(const DrawStyle& style, float spacing) noexcept;
  void draw_bone(std::size_t bone, const DrawStyle& style, float spacing) noexcept;
  void light_helices(const DrawStyle& style) noexcept;
  void draw_line(const Solid& solid, const DrawStyle& style) noexcept;

  const Rig& rig_;
  std::vector<Visit> written_order_;
  ViewScene scene_;
  SurfaceBuilder surface_builder_;
  SampleBudget budget_;
  std::vector<MeshDrawer::Choice> chosen_meshes_;
  OpaqueRasters opaque_rasters_;
  SheetDrawer sheet_drawer_;
  TriangleGrid triangles_;
  std::size_t max_strokes_;
  PartOrder order_;
  Sketch sketch_;
  Visibility visibility_;
  std::unique_ptr<MeshDrawer> meshes_;  // if the rig has any
  Hatch hatch_;
  Scanner scanner_;
  Spinner spinner_;
  Pen pen_;
  Outliner outliner_;
  std::unique_ptr<tour::Tour> tour_;  // with no Z
  Drawing drawing_;
  float whole_samples_ = 1;
  float picture_share_ = 1;
  float stride_ = 0;  // of the beam, in a sample across a bone
};

}  // namespace animac
