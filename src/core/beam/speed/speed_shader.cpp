#include "core/beam/speed/speed_shader.hpp"

#include <glm/common.hpp>
#include <utility>

#include "core/base/hot.hpp"
#include "core/base/maths.hpp"
#include "core/beam/skin/surface.hpp"
#include "core/beam/speed/line_times.hpp"

namespace animac {
namespace {

// A short frame has the most to gain from oversampling, and costs the least.
constexpr std::size_t short_frame = 2500;

std::size_t oversampled_count(std::size_t samples) noexcept {
  return samples <= short_frame ? 4 * samples : samples + samples / 2;
}

// A picture whose mean light is under this fades, or its noise would be drawn at full brightness.
constexpr float dimmest_picture = 0.025F;

struct SampleSpan {
  std::size_t first, end;
};

SampleSpan samples_of(const Chain& chain, const Drawing& drawing,
                      const FrameTiming& timing) noexcept {
  const std::size_t first = timing.sample_from(chain.jump.end());
  return {first,
          std::max(first, timing.sample_from(drawing.jump_after(chain, timing.length).start))};
}

// Speed gives a contrast of about 25 to 1, far less than a photograph has. A power of 3/4 fits the
// shadows into that. Returns their sum.
float lift_shadows(std::span<float> light) noexcept {
  for (float& level : light) level = std::sqrt(level * std::sqrt(level));
  return sum_of(light);
}

}  // namespace

SpeedShader::SpeedShader(std::size_t max_samples, const Dimmer& dimmer, const ViewScene& scene)
    : dimmer_(dimmer),
      scene_(scene),
      traced_(most_oversampled(max_samples)),
      times_(traced_.x.size()),
      steps_(times_.size()),
      retimer_(times_.size(), max_samples) {}

FrameTiming SpeedShader::oversampled(const FrameTiming& frame) noexcept {
  FrameTiming timing = frame;
  timing.samples = oversampled_count(static_cast<std::size_t>(frame.length));
  timing.length = static_cast<float>(timing.samples);
  timing.first_sample = 0;
  return timing;
}

std::size_t SpeedShader::most_oversampled(std::size_t max_samples) noexcept {
  return std::max(oversampled_count(std::min(max_samples, short_frame)),
                  oversampled_count(max_samples));
}

ANIMAC_HOT float SpeedShader::retime(const Drawing& drawing, const FrameTiming& frame, float reach,
                                     Samples& samples, Yield yield) noexcept {
  paced_ = PacedYield(yield);
  const FrameTiming timing = oversampled(frame);
  const Light light = measure(drawing, timing);
  if (!(light.shaded.now > 1e-6F)) return 0;
  share_time(drawing, timing, light);
  follow_light(timing.samples, timing.length / frame.length, yield);
  if (!retimer_.write(frame, 0, {reach, reach}, samples, yield)) return 0;

  samples.tinted = false;
  return light.shaded.now / light.shaded.undimmed *
         saturate(light.unlifted / light.white.undimmed / dimmest_picture);
}

SpeedShader::Light SpeedShader::measure(const Drawing& drawing,
                                        const FrameTiming& timing) noexcept {
  Light light;
  for (const Chain& chain : drawing.chains) {
    const auto [first, end] = samples_of(chain, drawing, timing);
    const std::span<float> z = std::span(traced_.z).subspan(first, end - first);
    const auto [now, undimmed] = dimmer_.level_of(chain, scene_);
    const auto count = static_cast<float>(z.size());
    const float unlifted = sum_of(z);
    const float sum = chain.stroke_kind == StrokeKind::raster ? lift_shadows(z) : unlifted;
    light.unlifted += undimmed * unlifted;
    light.shaded = {light.shaded.now + now * sum, light.shaded.undimmed + undimmed * sum};
    light.white = {light.white.now + now * count, light.white.undimmed + undimmed * count};
    light.samples += count;
    paced_.after(20 + z.size() / 2);
  }
  return light;
}

// Shares the strokes' time among their samples, by light. A jump keeps its time, unless what it
// joins is dimmer than the rest.
void SpeedShader::share_time(const Drawing& drawing, const FrameTiming& timing,
                             const Light& light) noexcept {
  const auto pace_at = [&](const Chain& chain, bool last) {
    const float level = dimmer_.level_of(chain, scene_).now * light.samples;
    if (chain.stroke_kind != StrokeKind::raster) return level / light.white.now;
    const auto [first, end] = samples_of(chain, drawing, timing);
    return first < end ? level * traced_.z[last ? end - 1 : first] / light.shaded.now : 0;
  };
  const auto fill_jump = [&](std::size_t first, std::size_t end, float before, float after) {
    std::fill(times_.data() + first, times_.data() + std::max(first, end),
              std::min({before, after, 1.0F}));
  };

  float before = pace_at(*(drawing.chains.end() - 1), true);
  std::size_t done = 0;
  for (const Chain& chain : drawing.chains) {
    const auto [first, end] = samples_of(chain, drawing, timing);
    fill_jump(std::exchange(done, std::max(done, end)), first, before, pace_at(chain, false));
    before = pace_at(chain, true);
    const float per_light = dimmer_.level_of(chain, scene_).now * light.samples / light.shaded.now;
    for (std::size_t i = first; i < end; ++i) times_[i] = per_light * traced_.z[i];
    paced_.after(30 + (end - first) / 2);
    if (chain.stroke_kind != StrokeKind::raster) keep_shape(chain, drawing, timing, before);
  }
  fill_jump(done, timing.samples, before, pace_at(drawing.chains[0], false));
}

// A dark line that was hurried too much would be filtered down to its middle, and its light with
// it. So each keeps a part of its least time, spread evenly along it, wherever it is not black.
void SpeedShader::keep_shape(const Chain& chain, const Drawing& drawing, const FrameTiming& timing,
                             float level) noexcept {
  constexpr float kept = 0.3F;
  const Surface* surface = chain.solid->surface;
  const bool is_painted = surface != nullptr && surface->paint.texels != nullptr;
  const float plan_kept = is_painted ? 0 : drawing.is_painted ? 0.5F : 1;
  const auto [first, end] = samples_of(chain, drawing, timing);
  measure_steps(traced_, first, end, steps_);
  if (first < end) steps_[end - 1] = 0;

  for (std::uint32_t n = 0; n < chain.size(); ++n) {
    const StrokeTiming& slot = drawing.slots[chain.nth(n)];
    const std::size_t to = std::min(timing.sample_from(slot.start + slot.duration), end);
    const std::size_t from = std::min(std::max(timing.sample_from(slot.start), first), to);
    const Stroke& stroke = drawing.strokes[chain.nth(n)];
    const float needed = std::min(drawing.oversampling * stroke.min_samples / slot.duration, 1.0F);
    // A plain line with little more than its least time also keeps some of its planned pace, which
    // is slow at the ends, and so draws a clean outline.
    hold_line({from, to, stroke.area == 0, level * kept * needed * slot.duration,
               plan_kept * level * needed * needed * needed},
              traced_.z, steps_, times_);
    paced_.after(30 + to - from);
  }
}

// The beam moves toward each sample as far as its light warrants. So it never visits what is black,
// but takes the shortest way from one lit place to the next, at the speed limit.
void SpeedShader::follow_light(std::size_t count, float oversampling, Yield yield) noexcept {
  constexpr float least_visit = 0.02F;     // samples: with this much light it goes all the way
  constexpr float samples_in_unit = 1.5F;  // of the screen: any faster, and the beam would ring
  const auto pull = [&](std::size_t i) {
    return std::min(times_[i] * (1 / (least_visit * oversampling)), 1.0F);
  };

  // The frame starts where it ends.
  Retimer::Point beam(0);
  float unknown = 1;
  for (std::size_t i = count; i-- > 0 && unknown > 1e-4F;) {
    beam += unknown * pull(i) * Retimer::point_of(traced_, i);
    unknown *= 1 - pull(i);
  }
  beam /= 1 - unknown;

  // Each sample is moved to where the beam gets, and most need not be.
  const Retimer::Point last = beam;
  each_sample(count, yield, [&](std::size_t i) {
    if (times_[i] >= least_visit * oversampling) return;
    const Retimer::Point from = i > 0 ? Retimer::point_of(traced_, i - 1) : last;
    const Retimer::Point to = glm::mix(from, Retimer::point_of(traced_, i), pull(i));
    traced_.x[i] = to.x;
    traced_.y[i] = to.y;
    traced_.depth[i] = to.z;
    traced_.z[i] = to.w;
  });

  // A step lasts for the light at its ends, or as long as its length needs.
  traced_.x[count] = traced_.x[0];
  traced_.y[count] = traced_.y[0];
  times_[count] = times_[0];
  measure_steps(traced_, 0, count, steps_);
  each_sample(count, yield, [&](std::size_t i) {
    steps_[i] =
        std::max((times_[i] + times_[i + 1]) / 2, samples_in_unit * oversampling * steps_[i]);
  });
  retimer_.clear();
  float duration = steps_[count - 1];
  retimer_.lines_to(count, yield, [&](std::size_t i) {
    return std::pair(Retimer::point_of(traced_, i), std::exchange(duration, steps_[i]));
  });
}

}  // namespace animac
