#include "core/beam/figure_renderer.hpp"

namespace animac {

Artist::Artist(const Rig& rig, std::size_t most_samples, bool can_blank, bool has_colour)
    : can_blank_(can_blank),
      is_painted_(
          std::ranges::any_of(rig.artwork(), [](const Artwork& a) { return a.paint != nullptr; })),
      planner_(rig, most_samples, can_blank),
      tracer_(most_samples),
      finisher_(rig, most_samples, has_colour) {}

bool Artist::draw(const Values& values, const FrameTiming& timing, const Live& live,
                  Samples& samples) noexcept {
  const Style style(values, timing, can_blank_, is_painted_);
  const Drawing* drawing = planner_.plan(values, style, timing.length, live);
  if (drawing == nullptr) return false;

  samples.tinted = false;
  const Tableau& tableau = planner_.tableau();
  if (drawing->is_dressed) finisher_.prepare(values, tableau, style, live);
  tracer_.trace(*drawing, tableau.lens(), timing, samples,
                drawing->is_dressed ? &finisher_ : nullptr);
  return true;
}

}  // namespace animac
