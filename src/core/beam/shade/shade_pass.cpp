#include "core/beam/shade/shade_pass.hpp"

namespace animac {

ShadePass::ShadePass(const Rig& rig, std::size_t max_samples, bool has_colour)
    : rig_(rig),
      has_colour_(has_colour),
      modulation_(rig, max_samples),
      gaps_(max_samples + 2),
      gain_(max_samples + Samples::slack) {}

void ShadePass::prepare(const Values& values, const ViewScene& scene, const DrawStyle& style,
                        const LiveInputs& live, Oversampling oversampling) noexcept {
  oversampling_ = oversampling.factor;
  evenness_ = style.evenness;
  lens_ = scene.lens();
  yield_ = PacedYield(style.yield);
  shading_.set(rig_, values, style.can_blank, has_colour_);
  modulation_.set(values, scene, live.sounds, oversampling);
  gaps_.clear();
  done_ = 0;
}

void ShadePass::finish(const Chain& chain, const Tracer::Places& places, std::size_t first,
                       std::size_t end, Samples& samples) noexcept {
  if (first == end) return;
  if (first > done_) gaps_.push_back({done_, first});
  done_ = end;

  constexpr std::size_t at_once = 128;  // a whole number of vectors
  for (std::size_t i = 0; first + i < end; i += at_once) {
    const std::size_t size = std::min(end - first - i, at_once);
    shade_part(chain, places.from(i), first + i, size, samples);
    yield_.after(50 + size * (modulation_.is_on() ? 50 : 12));
  }
  if (chain.stroke_kind == StrokeKind::outline && shading_.wobble > 0) wobble(first, end, samples);
}

void ShadePass::shade_part(const Chain& chain, const Tracer::Places& places, std::size_t first,
                           std::size_t size, Samples& samples) noexcept {
  const ShaderRun run{chain.solid,         chain.stroke_kind,   size,
                      places.along,        places.radius,       places.angle,
                      places.pace,         places.trust,        evenness_,
                      &samples.x[first],   &samples.y[first],   &samples.depth[first],
                      &gain_[first],       &samples.red[first], &samples.green[first],
                      &samples.blue[first]};
  modulation_.modulate_radius(chain, first, run.size, places.radius, places.angle);
  shade(run, shading_, lens_);
  modulation_.modulate_points(*chain.solid->surface, first, run.size, run.x, run.y, run.depth);

  const Lens lens = lens_;
  for (std::size_t i = 0; i < run.size; ++i) {
    const float scale = lens.magnification(run.depth[i]);
    run.x[i] = run.x[i] * scale + lens.pan.x;
    run.y[i] = run.y[i] * scale + lens.pan.y;
  }
}

// A small circle, as fast as the DAC's filter lets through. Its radius ramps at the line's ends.
void ShadePass::wobble(std::size_t first, std::size_t end, Samples& samples) noexcept {
  const float samples_in_turn = 3.7F * oversampling_;
  const float ramp = 3 * oversampling_;
  for (std::size_t i = first; i < end; ++i) {
    const float radius =
        shading_.wobble * saturate(static_cast<float>(std::min(i - first, end - 1 - i)) / ramp);
    const float angle = two_pi * static_cast<float>(i - first) / samples_in_turn;
    samples.x[i] += radius * std::cos(angle);
    samples.y[i] += radius * std::sin(angle);
    yield_.after(15);
  }
}

void ShadePass::finish_frame(std::size_t count, Samples& samples) noexcept {
  if (done_ == 0) return;
  if (done_ < count) gaps_.push_back({done_, count});
  samples.tinted = shading_.keeps_colour;

  for (const auto [first, end] : gaps_) {
    yield_.after(20 + 10 * (end - first));
    const auto bridge = [first, end](std::vector<float>& signal, std::size_t before,
                                     std::size_t after) {
      const float from = signal[before];
      const float to = signal[after];
      const auto span = static_cast<float>(end - first + 1);
      for (std::size_t i = first; i < end; ++i)
        signal[i] = mix(from, to, smoothstep(static_cast<float>(i - first + 1) / span));
    };
    // Z's soft edges reach into a jump, and keep the shade and the colour of their chains.
    const std::size_t before = first > 0 ? first - 1 : end;
    const std::size_t after = end < count ? end : before;
    bridge(gain_, before, after);
    if (samples.tinted) {
      for (std::vector<float>* colour : {&samples.red, &samples.green, &samples.blue})
        bridge(*colour, before, after);
    }
    // Modulation has moved the ends that a jump was aimed at. The frame's own ends stay, to meet
    // the next frame.
    if (!modulation_.is_on()) continue;
    for (std::vector<float>* axis : {&samples.x, &samples.y, &samples.depth})
      bridge(*axis, first > 0 ? first - 1 : 0, std::min(end, count - 1));
  }

  for (std::size_t i = 0; i < count; ++i) samples.z[i] *= gain_[i];
}

}  // namespace animac
