#pragma once

#include "core/beam/probe.hpp"
#include "core/beam/rings.hpp"
#include "core/beam/trace.hpp"

namespace animac::test {

// The scalar reference for the tracer, for a drawing that is not shaded.
void trace_scalar(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
                  Samples& samples) noexcept;

// The scalar reference for `probe`, without shadow volumes, for solids that are not shaped.
void probe_scalar(Probes& probes, std::size_t count, const Solid& solid,
                  std::span<const Occluder> occluders, const Lens& lens) noexcept;

// The scalar reference for PatchPainter.
std::vector<Stroke> paint_scalar(const SkinPatch& patch, const Solid& solid, float spacing,
                                 const DrawStyle& style);

}  // namespace animac::test
