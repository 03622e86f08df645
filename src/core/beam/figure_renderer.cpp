#include "core/beam/figure_renderer.hpp"

namespace animac {

FigureRenderer::FigureRenderer(const Rig& rig, std::size_t max_samples, bool can_blank,
                               bool has_colour)
    : can_blank_(can_blank),
      is_painted_(
          std::ranges::any_of(rig.artwork(), [](const Artwork& a) { return a.paint != nullptr; })),
      planner_(rig, max_samples, can_blank),
      tracer_(max_samples),
      shade_pass_(rig, max_samples, has_colour) {}

bool FigureRenderer::draw(const Values& values, const FrameTiming& timing, const LiveInputs& live,
                          Samples& samples) noexcept {
  const DrawStyle style(values, timing, can_blank_, is_painted_);
  const Drawing* drawing = planner_.plan(values, style, timing.length, live);
  if (drawing == nullptr) return false;

  samples.tinted = false;
  const ViewScene& scene = planner_.scene();
  if (drawing->is_shaded) shade_pass_.prepare(values, scene, style, live);
  tracer_.trace(*drawing, scene.lens(), timing, samples,
                drawing->is_shaded ? &shade_pass_ : nullptr);
  return true;
}

}  // namespace animac
