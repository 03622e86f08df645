#pragma once

#include "core/beam/live_inputs.hpp"
#include "core/beam/pen.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {

struct FrameContext {
  const Values& values;
  const ViewScene& scene;
  const LiveInputs& live;
};

// Draws what a bone carries, in as much detail as so many samples hold. `form` is the sheet's, and
// learns how a raster lies in its picture.
void draw_sheet(const Rig& rig, const Solid& sheet, Surface& surface, float samples,
                const DrawStyle& style, const FrameContext& now, Pen& pen,
                Drawing& drawing) noexcept;

}  // namespace animac
