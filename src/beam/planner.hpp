#pragma once

#include "beam/hatch.hpp"
#include "beam/route.hpp"
#include "beam/scan.hpp"
#include "beam/spin.hpp"
#include "beam/tour.hpp"

namespace animac {

// Makes a frame's drawing: which strokes, in what order, when, and how bright.
class Planner {
 public:
  // `rig` outlives the planner.
  Planner(const Rig& rig, std::size_t most_samples, bool can_blank);

  // Null if there is nothing to draw. Valid until the next call.
  const Drawing* plan(const Values& values, const FrameTiming& timing) noexcept;

  const Tableau& tableau() const noexcept { return tableau_; }

 private:
  void draw_bone(const Solid& solid, const Style& style, float spacing) noexcept;

  bool can_blank_;
  std::vector<Visit> written_order_;
  std::vector<Visit> limb_order_;
  Tableau tableau_;
  std::size_t most_strokes_;
  Sight sight_;
  Hatch hatch_;
  Scanner scanner_;
  Spinner spinner_;
  Tour tour_;
  Drawing drawing_;
};

}  // namespace animac
