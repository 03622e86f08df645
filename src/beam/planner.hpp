#pragma once

#include "beam/blanker.hpp"
#include "beam/hatch.hpp"
#include "beam/route.hpp"
#include "beam/scan.hpp"
#include "beam/spin.hpp"
#include "beam/tour.hpp"

namespace animac {

// Decides everything about a frame but the samples: which strokes, in what order, when, and how
// bright.
class Planner {
 public:
  // `rig` outlives the planner.
  Planner(const Rig& rig, std::size_t most_samples, bool can_blank);

  // Returns false if there is nothing to draw.
  bool plan(const Values& values, const FrameTiming& timing) noexcept;

  const Scene& scene() const noexcept { return scene_; }
  std::span<const Stroke> strokes() const noexcept { return route_; }
  const Blanker& blanker() const noexcept { return blanker_; }

 private:
  void draw_bones(const Style& style, float spacing, Strokes& strokes) noexcept;
  void light(const Style& style, float spacing, float frame_samples) noexcept;

  bool can_blank_;
  std::vector<Visit> written_order_;
  std::vector<Visit> limb_order_;
  Scene scene_;
  std::size_t most_strokes_;
  Sight sight_;
  Hatch hatch_;
  Scanner scanner_;
  Spinner spinner_;
  Tour tour_;
  Strokes loops_;
  Strokes route_;
  Blanker blanker_;
};

}  // namespace animac
