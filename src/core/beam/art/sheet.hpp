#pragma once

#include "core/beam/live_inputs.hpp"
#include "core/beam/pen.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {

struct Circumstances {
  const Values& values;
  const Tableau& tableau;
  const Live& live;
};

// Draws what a bone carries, in as much detail as so many samples hold. `form` is the sheet's, and
// learns how a raster lies in its picture.
void draw_sheet(const Rig& rig, const Solid& sheet, Form& form, float samples, const Style& style,
                const Circumstances& now, Pen& pen, Drawing& drawing) noexcept;

}  // namespace animac
