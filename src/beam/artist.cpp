#include "beam/artist.hpp"

#include "beam/border.hpp"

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
  Style style(values, timing, can_blank_, is_painted_);
  const Drawing* drawing = planner_.plan(values, style, timing.length, live);
  FrameTiming figure = timing;
  if (drawing != nullptr && drawing->excess > 0) {
    figure = shed(timing, drawing->excess);
    style = Style(values, figure, can_blank_, is_painted_);
    drawing = planner_.plan(values, style, figure.length, live);
  }
  if (drawing == nullptr) return false;

  samples.tinted = false;
  const Tableau& tableau = planner_.tableau();
  if (drawing->is_dressed) finisher_.prepare(values, tableau, style, live);
  tracer_.trace(*drawing, tableau.lens(), figure, samples,
                drawing->is_dressed ? &finisher_ : nullptr);
  if (figure.samples < timing.samples) visit_border(figure.samples, timing.samples, samples);
  return true;
}

}  // namespace animac
