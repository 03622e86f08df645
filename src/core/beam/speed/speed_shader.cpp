#include "core/beam/speed/speed_shader.hpp"

#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

#include "core/base/maths.hpp"
#include "core/beam/hot.hpp"
#include "core/beam/skin/surface.hpp"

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
  return std::reduce(light.begin(), light.end());
}

}  // namespace

SpeedShader::SpeedShader(std::size_t max_samples, const Dimmer& dimmer, const ViewScene& scene)
    : dimmer_(dimmer),
      scene_(scene),
      traced_(most_oversampled(max_samples)),
      times_(most_oversampled(max_samples)),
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
  work_ = YieldCounter(yield);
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
    const float unlifted = std::reduce(z.begin(), z.end());
    const float sum = chain.stroke_kind == StrokeKind::raster ? lift_shadows(z) : unlifted;
    light.unlifted += undimmed * unlifted;
    light.shaded = {light.shaded.now + now * sum, light.shaded.undimmed + undimmed * sum};
    light.white = {light.white.now + now * count, light.white.undimmed + undimmed * count};
    light.samples += count;
    work_.add(20 + z.size() / 2);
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
    work_.add(30 + (end - first) / 2);
    if (chain.stroke_kind != StrokeKind::raster) keep_shape(chain, drawing, timing, before);
  }
  fill_jump(done, timing.samples, before, pace_at(drawing.chains[0], false));
}

// A dark line that was hurried too much would be filtered down to its middle, and its light with
// it. So each keeps a part of its least time, spread evenly along it, wherever it is not black.
void SpeedShader::keep_shape(const Chain& chain, const Drawing& drawing, const FrameTiming& timing,
                             float level) noexcept {
  constexpr float kept = 0.3F;
  constexpr float too_faint = 0.3F;  // a line whose light is only this share of that is left out
  constexpr float black = 0.01F;
  const Surface* surface = chain.solid->surface;
  const bool is_painted = surface != nullptr && surface->paint.texels != nullptr;
  const float plan_kept = is_painted ? 0 : drawing.is_painted ? 0.5F : 1;
  const auto [first, end] = samples_of(chain, drawing, timing);
  for (std::size_t i = first; i < end; ++i) {
    const float x = traced_.x[i + 1] - traced_.x[i];
    const float y = traced_.y[i + 1] - traced_.y[i];
    steps_[i] = std::sqrt(x * x + y * y);
  }
  if (first < end) steps_[end - 1] = 0;

  for (std::uint32_t n = 0; n < chain.size(); ++n) {
    const StrokeTiming& slot = drawing.slots[chain.nth(n)];
    const std::size_t to = std::min(timing.sample_from(slot.start + slot.duration), end);
    const std::size_t from = std::min(std::max(timing.sample_from(slot.start), first), to);
    const Stroke& stroke = drawing.strokes[chain.nth(n)];
    const float needed = std::min(drawing.oversampling * stroke.min_samples / slot.duration, 1.0F);
    const float length = std::reduce(steps_.data() + from, steps_.data() + to, 1e-9F);
    const float least = level * kept * needed * slot.duration;
    // A stroke with no area only leads from one line to another.
    const bool is_link = stroke.area == 0;
    const float lit = std::reduce(times_.data() + from, times_.data() + to);
    const float drawn = is_link ? 1 : saturate(lit / (too_faint * least + 1e-12F) - 1);
    // A plain line with little more than its least time also keeps some of its planned pace, which
    // is slow at the ends, and so draws a clean outline.
    const float of_plan = is_link ? 0 : plan_kept * level * needed * needed * needed;
    const float per_step = drawn * least / length;
    for (std::size_t i = from; i < to; ++i) {
      const float shown = is_link ? 1 : std::min(traced_.z[i] * (1 / black), 1.0F);
      times_[i] = std::max(drawn * times_[i], shown * std::max(per_step * steps_[i], of_plan));
    }
    work_.add(30 + to - from);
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

  retimer_.clear();
  float last_time = times_[count - 1];
  retimer_.lines_to(count, yield, [&](std::size_t i) {
    const Retimer::Point step = pull(i) * (Retimer::point_of(traced_, i) - beam);
    beam += step;
    const float lit = (std::exchange(last_time, times_[i]) + times_[i]) / 2;
    return std::pair(beam,
                     std::max(lit, samples_in_unit * oversampling * glm::length(glm::vec2(step))));
  });
}

}  // namespace animac
