#pragma once

#include <span>

#include "core/base/yield.hpp"
#include "core/beam/drawing.hpp"
#include "core/beam/samples.hpp"

namespace animac {

// How long Z takes to change, in samples. It is quicker where it must do so in every turn, and
// quickest in a crowded frame.
inline constexpr float gentle_edge = 4;
inline constexpr float quick_edge = 2.5F;
inline constexpr float hurried_edge = 2;

// Given Z as each stroke's flat or gated level, softens its steps and adds the lit intervals. A
// soft edge is centred on its exact time, so it does not ring, and it can fall between samples and
// so does not crawl.
void soften_edges(const Drawing& drawing, const FrameTiming& timing, std::span<float> z,
                  Yield yield = {}) noexcept;

// Spreads each hop over the samples round it. As a bare step it would ring, and would fall on a
// different place in each frame. Two hops with little between them all but cancel, so a patch that
// comes into view draws the beam to it by degrees.
void spread_hops(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
                 Samples& samples, Yield yield = {}) noexcept;

}  // namespace animac
