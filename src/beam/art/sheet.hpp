#pragma once

#include "beam/live.hpp"
#include "beam/pen.hpp"
#include "beam/skin/form.hpp"

namespace animac {

// Draws what a bone carries, in as much detail as so many samples hold. `form` is the sheet's, and
// learns how a raster lies in its picture.
void draw_sheet(const Rig& rig, const Solid& sheet, Form& form, float samples, const Style& style,
                const Live& live, Pen& pen, Drawing& drawing) noexcept;

}  // namespace animac
