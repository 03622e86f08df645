#include "core/beam/beam_fixture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "load/formats/rig/rig_file.hpp"
#include "screen/reconstruction_filter.hpp"
#include "support/memory_files.hpp"

namespace animac::test {

Rig with(Rig rig, const Settings& settings) {
  for (const auto& [target, value] : settings) {
    const std::vector<ParamId> ids = rig.params().match(target);
    if (ids.empty()) throw std::invalid_argument(target);
    for (const ParamId id : ids) rig.set_rest(id, value);
  }
  return rig;
}

Program shipped(const std::string& name) {
  TomlFile file = read_toml(memory_files(), "/shipped/" + name + ".toml");
  RigFile read = read_rig(file);
  return {std::move(read.rig), std::move(read.oscillators), {}};
}

BeamFixture::BeamFixture(Rig figure, double rate_hz, bool can_blank, bool has_colour)
    : rig(std::move(figure)),
      rate_hz_(rate_hz),
      can_blank_(can_blank),
      beam_(rig, rate_hz, can_blank, has_colour) {}

std::size_t BeamFixture::length(const Values& values) const {
  return static_cast<std::size_t>(rate_hz_ / values[param_id("clock.refresh")]);
}

const Samples& BeamFixture::samples(const Values& values, FrameTiming timing,
                                    const LiveInputs& live) {
  timing.samples = length(values);
  timing.length = static_cast<float>(timing.samples);
  beam_.draw(values, timing, live);
  return beam_.samples();
}

Trace BeamFixture::trace(const Values& values, FrameTiming timing) {
  const Samples& drawn = samples(values, timing);
  const std::size_t count = length(values);
  constexpr std::size_t lead = ReconstructionFilter::latency_samples;
  std::array<ReconstructionFilter, 4> filters;
  Trace trace;
  for (std::size_t n = 0; n < count + 2 * lead; ++n) {
    const std::size_t i = (n + count - lead) % count;
    const auto x = filters[0].process(drawn.x[i]);
    const auto y = filters[1].process(drawn.y[i]);
    const auto z = filters[2].process(can_blank_ ? drawn.z[i] : 1);
    const auto depth = filters[3].process(drawn.depth[i]);
    for (std::size_t k = 0; n >= 2 * lead && k < x.size(); k += 2) {
      trace.push_back({x[k], y[k], std::clamp(z[k], 0.0F, 1.0F), depth[k]});
    }
  }
  return trace;
}

double light(const Trace& trace, const std::function<bool(const BeamPoint&)>& where) {
  double sum = 0;
  for (const BeamPoint& spot : trace) sum += where(spot) ? spot.light : 0;
  return sum / static_cast<double>(trace.size());
}

double light(const Trace& trace) {
  return light(trace, [](const BeamPoint&) { return true; });
}

Glow::Glow(const Trace& trace) {
  constexpr int size = 128;
  constexpr int stride = size + 4;
  pixels_.resize(std::size_t{stride} * stride);
  // A quadratic spline over three pixels, so that no step comes from the grid.
  const auto spread = [](float place) {
    const float at = (std::clamp(place, -1.0F, 1.0F) + 1) * size / 2;
    const float f = at - std::floor(at);
    return std::pair(static_cast<std::size_t>(at),
                     std::array{(1 - f) * (1 - f) / 2, 0.5F + f * (1 - f), f * f / 2});
  };
  for (const BeamPoint& spot : trace) {
    const auto [column, across] = spread(spot.x);
    const auto [row, up] = spread(spot.y);
    for (std::size_t j = 0; j < 3; ++j) {
      for (std::size_t i = 0; i < 3; ++i) {
        pixels_[(row + j) * stride + column + i] += spot.light * across[i] * up[j];
      }
    }
  }
}

double Glow::distance(const Glow& other) const {
  double apart = 0;
  double total = 0;
  for (std::size_t i = 0; i < pixels_.size(); ++i) {
    apart += std::abs(pixels_[i] - other.pixels_[i]);
    total += pixels_[i];
  }
  return apart / total;
}

}  // namespace animac::test
