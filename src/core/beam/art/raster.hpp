#pragma once

#include "core/beam/art/scan_direction.hpp"
#include "core/beam/live_inputs.hpp"
#include "core/beam/pen.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {

// Scans a bone's picture or video in as many lines as `samples` allows, with a pen that has been
// started on the sheet. `surface` receives the texture and its framing.
void draw_raster(const Rig& rig, const Solid& sheet, Surface& surface, ScanDirection direction,
                 float samples, const DrawStyle& style, const LiveInputs& live, Pen& pen,
                 Drawing& drawing) noexcept;

}  // namespace animac
