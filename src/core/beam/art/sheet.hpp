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

// Draws a bone's artwork, in as much detail as `samples` allows. `surface` is the sheet's surface,
// and receives a raster's texture and framing.
void draw_sheet(const Rig& rig, const Solid& sheet, Surface& surface, float samples,
                const DrawStyle& style, const FrameContext& now, Pen& pen,
                Drawing& drawing) noexcept;

}  // namespace animac
