#pragma once

#include "core/beam/art/scan_direction.hpp"
#include "core/beam/live_inputs.hpp"
#include "core/beam/pen.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {

struct FrameContext {
  const Values& values;
  const ViewScene& scene;
  const LiveInputs& live;
};

// Draws line art and rasters.
class SheetDrawer {
 public:
  // `rig` must outlive this.
  SheetDrawer(const Rig& rig, bool can_blank);

  // Draws a bone's artwork, in as much detail as `samples` allows. `surface` is the sheet's
  // surface, and receives a raster's texture and framing.
  void draw(const Solid& sheet, Surface& surface, float samples, const DrawStyle& style,
            const FrameContext& now, Pen& pen, Drawing& drawing) const noexcept;

 private:
  const Rig& rig_;
  std::vector<ScanDirection> directions_;  // of each bone's raster
};

}  // namespace animac
