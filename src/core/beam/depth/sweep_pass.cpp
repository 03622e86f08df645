#include "core/beam/depth/sweep_pass.hpp"

#include "core/base/hot.hpp"
#include "core/base/maths.hpp"

namespace animac {
namespace {

// The curve through four evenly spaced values, between the middle two (Catmull-Rom).
float spline_between(float a, float b, float c, float d, float t) noexcept {
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

}  // namespace

SweepPass::SweepPass(std::size_t max_samples, bool can_blank)
    : can_blank_(can_blank),
      points_(max_samples),
      unsorted_runs_(max_samples),
      runs_(max_samples) {}

void SweepPass::arrange(const Samples& figure, std::size_t count, std::size_t layers, float reach,
                        double length, float share, Yield yield) noexcept {
  paced_ = PacedYield(yield);
  points_.clear();
  each_sample(count, yield, [&](std::size_t i) {
    points_.push_back({figure.x[i], figure.y[i], figure.z[i], figure.depth[i], figure.red[i],
                       figure.green[i], figure.blue[i]});
  });
  std::array<Layer, max_layers> stack{};
  cut(layers, reach);
  sort(std::span(stack).first(layers));
  schedule(std::span(stack).first(layers), length, share);
}

void SweepPass::cut(std::size_t layers, float reach) noexcept {
  // A run may stray this far from its layer's middle, in layers. If it were cut exactly at the
  // edge, skin along the edge would break into fragments, each costing a jump.
  constexpr float stray = 0.75F;
  constexpr float faintest = 1e-3F;

  unsorted_runs_.clear();
  const auto count = static_cast<float>(layers);
  bool running = false;
  for (std::uint32_t i = 0; i < points_.size(); ++i) {
    const float place = (points_[i].depth / reach + 1) / 2 * count;
    if (!(points_[i].z > faintest && place >= 0 && place < count)) {
      running = false;
    } else if (running &&
               std::abs(place - 0.5F - static_cast<float>(unsorted_runs_.back().layer)) < stray) {
      ++unsorted_runs_.back().count;
    } else {
      unsorted_runs_.push_back({i, 1, static_cast<std::uint32_t>(place)});
      running = true;
    }
    paced_.after(6);
  }
}

// By layer, and within each in the figure's order, where neighbours lie close together.
void SweepPass::sort(std::span<Layer> layers) noexcept {
  for (const Run& run : unsorted_runs_) ++layers[run.layer].end;
  std::size_t before = 0;
  for (Layer& layer : layers) {
    layer.first = before;
    before += std::exchange(layer.end, before);
  }
  runs_.clear();
  runs_.append(unsorted_runs_.size());
  for (const Run& run : unsorted_runs_) {
    Layer& layer = layers[run.layer];
    if (layer.end > layer.first) layer.jumps += jump_time(runs_[layer.end - 1], run);
    layer.samples += run.count;
    runs_[layer.end++] = run;
    paced_.after(25);
  }
}

// The fullest layer sets the speed at full light. The others may go slower, for a cleaner line, and
// are dimmed to match; with no Z they must keep its speed.
ANIMAC_HOT void SweepPass::schedule(std::span<Layer> layers, double length, float share) noexcept {
  constexpr double changeover = 6;      // samples, for the jump from one layer to the next
  constexpr double slowest = 0.5;       // of the figure's own pace
  constexpr double most_dimming = 4;    // a tube's faintest levels are unreliable
  constexpr double most_jumping = 0.6;  // of a window; beyond that they are sped up

  const auto arrival = [&](std::size_t edge) {
    const double height = 2 * static_cast<double>(edge) / static_cast<double>(layers.size()) - 1;
    return length * std::acos(-height) / std::numbers::pi;
  };
  const auto needed_pace = [](const Layer& layer) {
    return layer.samples / (layer.room - std::min(layer.jumps, most_jumping * layer.room));
  };
  double fastest = slowest;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const double opens = arrival(i);
    const double window = arrival(i + 1) - opens;
    layers[i].middle = opens + window / 2;
    layers[i].room = std::max(window - changeover, window / 2);
    fastest = std::max(fastest, needed_pace(layers[i]));
  }

  const double easy =
      can_blank_ ? std::clamp(1.0, fastest / most_dimming, fastest) : fastest / share;
  for (const Layer& layer : layers) {
    const double pace = std::max(needed_pace(layer), easy);
    const double lit = layer.samples / pace;
    const double jumps = std::min(layer.jumps, layer.room - lit);
    double time = layer.middle - (lit + jumps) / 2;
    for (std::size_t i = layer.first; i < layer.end; ++i) {
      Run& run = runs_[i];
      if (i > layer.first && jumps > 0) time += jump_time(runs_[i - 1], run) * jumps / layer.jumps;
      run.gain = static_cast<float>(std::min(pace / fastest, 1.0));
      run.start = time;
      run.end = time += run.count / pace;
      run.from = point(run, 0);
      run.to = point(run, 1);
      paced_.after(60);
    }
  }
}

// A step rings less the longer it takes, and one that stays on the skin need hardly be hidden.
double SweepPass::jump_time(const Run& from, const Run& to) const noexcept {
  const Point& a = points_[from.first + from.count - 1];
  const Point& b = points_[to.first];
  const float distance = std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
  const float move = 3 * std::sqrt(distance);
  return can_blank_ ? 2 * move + 2 * saturate(distance / 0.06F) : move;
}

// Each of the figure's samples stands for half a sample each way.
SweepPass::Point SweepPass::point(const Run& run, float share) const noexcept {
  const float along = share * static_cast<float>(run.count) - 0.5F;
  const float whole = std::floor(along);
  const auto first = static_cast<std::ptrdiff_t>(run.first);
  const auto at = [&](int step, std::ptrdiff_t low, std::ptrdiff_t end) -> const Point& {
    return points_.begin()[std::clamp(first + static_cast<int>(whole) + step, low, end - 1)];
  };
  const float t = along - whole;
  const auto all = std::ssize(points_), end = first + run.count;
  const Point &a = at(-1, 0, all), &b = at(0, 0, all), &c = at(1, 0, all), &d = at(2, 0, all);
  const Point &from = at(0, first, end), &to = at(1, first, end);
  return {safe_sample(spline_between(a.x, b.x, c.x, d.x, t)),
          safe_sample(spline_between(a.y, b.y, c.y, d.y, t)),
          run.gain * mix(from.z, to.z, t),
          mix(from.depth, to.depth, t),
          mix(from.red, to.red, t),
          mix(from.green, to.green, t),
          mix(from.blue, to.blue, t)};
}

}  // namespace animac
