#include "core/beam/depth/sweep.hpp"

#include "core/base/hot.hpp"
#include "core/beam/depth/common.hpp"

namespace animac {
namespace {

static_assert(spec::rig_rows[param_id("depth.layers")].limits.max <= SweepPass::max_layers);

// A figure seldom fills the volume, so most of a pass is spent where there is little to draw.
constexpr double figure_share = 0.3;  // of a pass's samples

constexpr double longest_pass_frames = 48;  // any slower, and the mirror is taken to stand still

// The figure moves between frames, so the beam is dark and still for this many samples at each end
// of one. The rest of the frame runs a little fast, and nothing is lost.
constexpr float seam_samples = 1.5F;

double pass_length(const DisplayMotion& swing) noexcept { return 0.5 / swing.turns_per_sample; }

// Limited so that the middle layer, which passes quickest, has time to draw something.
std::size_t layer_count(const Values& values, double length) noexcept {
  constexpr double least_window = 24;  // samples
  const double most = std::max(2 * length / std::numbers::pi / least_window, 2.0);
  return static_cast<std::size_t>(
      std::min<double>(std::round(values[param_id("depth.layers")]), most));
}

// The fraction of the sample centred on `time` that lies between `start` and `end`.
float overlap_with(double time, double start, double end) noexcept {
  return saturate(static_cast<float>(std::min(time + 0.5, end) - std::max(time - 0.5, start)));
}

}  // namespace

Sweep::Sweep(std::size_t max_samples, bool can_blank)
    : can_blank_(can_blank), pass_(max_samples, can_blank) {}

FrameTiming Sweep::figure_timing(const DisplayMotion& swing, const FrameTiming& frame) noexcept {
  if (!(swing.reach > 0 && 2 * swing.turns_per_sample * longest_pass_frames * frame.length >= 1)) {
    return {};
  }
  const auto share = static_cast<std::size_t>(figure_share * pass_length(swing));
  FrameTiming figure =
      shortened(frame, std::min(std::max(share, min_figure_samples), whole_samples(frame)));
  figure.odd = false;  // a pass may lie in two frames, which must cut the figure alike
  return figure;
}

bool Sweep::arrange(const Values& values, const DisplayMotion& swing, const FrameTiming& frame,
                    const Samples& figure, float share, Yield yield) noexcept {
  const double length = pass_length(swing);
  pass_.arrange(figure, figure_timing(swing, frame).samples, layer_count(values, length),
                swing.reach, length, share, yield);
  return !pass_.runs().empty();
}

ANIMAC_HOT void Sweep::replay(const DisplayMotion& swing, const FrameTiming& frame,
                              Samples& samples, Yield yield) const noexcept {
  const double length = pass_length(swing);
  const std::span<const SweepPass::Run> runs = pass_.runs();
  const float seam = can_blank_ ? seam_samples : 0;
  const double speedup = frame.length / (frame.length - 2.0 * seam);
  std::size_t next = 0;  // the first run that is yet to end
  PacedYield paced(yield);
  for (std::size_t i = 0; i < frame.samples; ++i) {
    const double elapsed = std::clamp<double>((frame.time_of(i) - seam) * speedup, 0, frame.length);
    const double turns = swing.own_turns + 0.25 + elapsed * swing.turns_per_sample;
    const double time = 2 * length * std::abs(turns - std::floor(turns + 0.5));
    while (next > 0 && runs[next - 1].end > time) --next;
    while (next < runs.size() && runs[next].end <= time) ++next;

    const SweepPass::Point point = beam_at(time, next, length, samples.x[i], samples.y[i]);
    samples.x[i] = point.x;
    samples.y[i] = point.y;
    samples.z[i] = point.z * overlap_with(frame.time_of(i), seam, frame.length - seam);
    samples.depth[i] = point.depth;
    samples.red[i] = point.red;
    samples.green[i] = point.green;
    samples.blue[i] = point.blue;
    paced.after(25);
  }
}

SweepPass::Point Sweep::beam_at(double time, std::size_t next, double length, float resting_x,
                                float resting_y) const noexcept {
  const std::span<const SweepPass::Run> runs = pass_.runs();
  // Z switches between samples, so that a run's ends do not jitter.
  float open = 0;
  for (const SweepPass::Run& run : runs.subspan(next - std::min<std::size_t>(next, 2))) {
    if (run.start > time + 0.5) break;
    open += overlap_with(time, run.start, run.end);
  }
  if (next < runs.size() && time >= runs[next].start) {
    const SweepPass::Run& run = runs[next];
    SweepPass::Point point =
        pass_.point(run, static_cast<float>((time - run.start) / (run.end - run.start)));
    point.z *= open;
    return point;
  }

  // Before the first run and after the last, the mirror turns and the beam comes back the same way.
  const bool at_back = next == 0;
  const bool at_front = next == runs.size();
  const SweepPass::Point& from = at_back ? runs[0].from : runs[next - 1].to;
  const SweepPass::Point& to = at_front ? from : runs[next].from;
  const double left = at_back ? -runs[0].start : runs[next - 1].end;
  const double due = at_front ? 2 * length - left : runs[next].start;
  const auto gap = static_cast<float>(due - left);
  const auto since = static_cast<float>(time - left);
  const float wait = can_blank_ ? std::min(gap / 4, 1.0F) : 0;  // for Z to close
  const float moved = smoothstep((since - wait) / (gap - 2 * wait));

  // A beam that may be visible must keep moving.
  constexpr float trip_samples = 8;
  const bool idles = gap > (can_blank_ ? 256 : 2 * trip_samples);
  const float away = idles ? smoothstep((std::min(since, gap - since) - wait) / trip_samples) : 0;

  SweepPass::Point point = moved < 0.5F ? from : to;
  point.x = mix(mix(from.x, to.x, moved), resting_x, away);
  point.y = mix(mix(from.y, to.y, moved), resting_y, away);
  point.z *= open;
  return point;
}

}  // namespace animac
