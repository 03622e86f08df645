#include "beam/artist.hpp"

#include "beam/border.hpp"

namespace animac {

Artist::Artist(const Rig& rig, std::size_t most_samples, bool can_blank, bool /*has_colour*/)
    : planner_(rig, most_samples, can_blank), tracer_(most_samples) {}

bool Artist::draw(const Values& values, const FrameTiming& timing, const Live& /*live*/,
                  Samples& samples) noexcept {
  const Drawing* drawing = planner_.plan(values, timing);
  FrameTiming figure = timing;
  if (drawing != nullptr && drawing->excess > 0) {
    figure = shed(timing, drawing->excess);
    drawing = planner_.plan(values, figure);
  }
  if (drawing == nullptr) return false;
  samples.tinted = false;
  tracer_.trace(*drawing, planner_.tableau().lens(), figure, samples);
  if (figure.samples < timing.samples) visit_border(figure.samples, timing.samples, samples);
  return true;
}

}  // namespace animac
