#include "core/beam/mesh/bands.hpp"

#include <numeric>

namespace animac {
namespace {

constexpr int bands_in_frame = 20;
constexpr float least_band_samples = 100;  // or the jumps would take most of the time

}  // namespace

void Bands::choose_bands(const LineGraph& graph, std::span<const Circuit::Step> steps,
                         float count) noexcept {
  // The circuit may stray this many bands from the middle of its own before it is worth a jump.
  constexpr float leeway = 1;
  constexpr std::size_t bins = 512;
  const auto bin_of = [](const Circuit::Step& step) {
    return static_cast<std::size_t>(saturate(step.key / 4 + 0.5F) * (bins - 0.5F));
  };
  std::array<float, bins + 1> times{};  // before each bin
  paced_.each(steps.size(), 5, [&](std::size_t i) {
    if (!steps[i].is_repeat) times[bin_of(steps[i]) + 1] += time_on(graph.edges()[steps[i].edge]);
  });
  std::partial_sum(times.begin(), times.end(), times.begin());

  const float per_time = count / (times.back() + 1e-3F);
  float band = 0;
  paced_.each(steps.size(), 5, [&](std::size_t i) {
    const std::size_t bin = bin_of(steps[i]);
    const float place = per_time * (times[bin] + times[bin + 1]) / 2;
    if (std::abs(band + 0.5F - place) > leeway) band = std::floor(place);
    bands_[i] = static_cast<std::uint8_t>(band);
  });
}

std::span<const Circuit::Step> Bands::sort(LineGraph& graph, std::span<const Circuit::Step> steps,
                                           float samples, float frame_samples) noexcept {
  choose_bands(
      graph, steps,
      std::min(saturate(samples / frame_samples) * bands_in_frame, samples / least_band_samples));

  // A counting sort, which keeps the circuit's order within each band.
  std::array<std::size_t, bands_in_frame + 2> starts{};
  paced_.each(steps.size(), 2, [&](std::size_t i) { ++starts[bands_[i] + 1U]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  paced_.each(steps.size(), 5, [&](std::size_t i) {
    sorted_[starts[bands_[i]]++] = steps[i];
    is_walked_[steps[i].edge] = 0;
  });

  steps_.clear();
  LineGraph::Index here = LineGraph::none;
  for (const Circuit::Step& step : std::span(sorted_).first(steps.size())) {
    const auto nodes = graph.edges()[step.edge].nodes;
    const LineGraph::Index from = nodes[step.is_backward ? 1 : 0];
    if (here != LineGraph::none && here != from) {
      const auto bridge = static_cast<LineGraph::Index>(graph.edges().size());
      graph.link(here, from, LineKind::bridge);
      if (graph.edges().size() == bridge) return steps;  // the graph is full
      steps_.push_back({bridge});
    }
    here = nodes[step.is_backward ? 0 : 1];
    steps_.push_back(step);
    steps_.back().is_repeat = std::exchange(is_walked_[step.edge], 1) != 0;
    paced_.after(8);
  }
  return steps_;
}

}  // namespace animac
