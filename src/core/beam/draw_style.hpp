#pragma once

#include <algorithm>
#include <cmath>

#include "core/base/yield.hpp"
#include "core/beam/samples.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

// How one frame is to be drawn: the clock and beam parameters, with every "auto" resolved.
struct DrawStyle {
  DrawStyle(const Values& values, const FrameTiming& timing, bool beam_can_blank,
            bool has_paint) noexcept
      : hide(as_choice<Hide>(values[param_id("beam.hide")])),
        can_blank(beam_can_blank),
        is_painted(has_paint),
        written_order(as_choice<Route>(values[param_id("beam.route")]) == Route::written),
        interlaced(values[param_id("clock.interlace")] != 0),
        between_lines(interlaced && timing.odd),
        // Any faster, and the DAC's filter would remove the skin.
        turns(std::min(values[param_id("clock.turns")] * timing.slow, timing.length / 2.5F)),
        slow(timing.slow),
        flyback(values[param_id("beam.flyback")]),
        brightness(values[param_id("beam.blackout")] != 0 ? 0
                                                          : values[param_id("beam.brightness")]),
        skin(values[param_id("shade.skin")]),
        outline(values[param_id("shade.outline")]),
        wobble(values[param_id("shade.wobble")]) {
    const auto scan = as_choice<Scan>(values[param_id("beam.scan")]);
    const bool wants_turns = hide == Hide::none || (turns > 0 && can_blank);
    spin = scan == Scan::spin || (scan == Scan::automatic && wants_turns);

    const float shading = values[param_id("shade.light")] + values[param_id("shade.shine")] +
                          std::abs(values[param_id("shade.rounding")]) +
                          std::abs(values[param_id("shade.slope")]);
    evenness = spin ? 0 : is_painted ? 1 : std::min(3 * shading, 1.0F);
    has_tones = is_painted || shading > 0 || values[param_id("shade.fog")] > 0 ||
                as_choice<ColourPass>(values[param_id("colour.pass")]) != ColourPass::all;
  }

  // The skin turns at one steady rate all through the frame, as it did on the 1960s machine.
  bool has_fixed_spin() const noexcept { return spin && can_blank && turns > 0; }

  // Each part is drawn out and back, so that the beam can pass from one to the next unseen.
  bool tours() const noexcept { return !can_blank && !written_order; }

  Hide hide;
  bool can_blank;
  bool is_painted;  // some bone is
  bool written_order;
  bool returns_along_edge = false;  // after a patch's rows, to where they began
  bool interlaced;
  bool between_lines;  // the odd field of an interlaced picture
  bool spin;           // whole turns, rather than to and fro
  float turns;         // in the frame; 0 is automatic
  float slow;
  float flyback;
  float brightness;
  float skin, outline;  // how bright each is
  float wobble;
  float evenness;          // how far the light makes up for the beam's speed, as shading needs
  bool has_tones;          // something rig-wide makes some parts darker than others
  float oversampling = 1;  // for a drawing with tones; over 1 if they are to be shown by speed
  Yield yield;
};

}  // namespace animac
