#include "core/beam/speed/line_times.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/speed/line_times.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

float sum_lanes(const float* column, std::size_t count) {
  Floats sum = all(0);
  for (std::size_t i = 0; i < count; i += hn::Lanes(Tag()))
    sum = hn::Add(sum, hn::IfThenElseZero(hn::FirstN(Tag(), count - i), load(column + i)));
  return hn::GetLane(hn::SumOfLanes(Tag(), sum));
}

void measure_steps_lanes(const float* x, const float* y, std::size_t count, float* steps) {
  for (std::size_t i = 0; i < count; i += hn::Lanes(Tag())) {
    const Floats across = hn::Sub(load(x + i + 1), load(x + i));
    const Floats up = hn::Sub(load(y + i + 1), load(y + i));
    store(hn::Sqrt(hn::MulAdd(across, across, hn::Mul(up, up))), steps + i);
  }
}

void hold_line_lanes(const HeldLine& line, const float* light, const float* steps, float* times) {
  constexpr float too_faint = 0.3F;  // of the least time
  constexpr float black = 0.01F;
  const float length = sum_lanes(steps + line.first, line.end - line.first) + 1e-9F;
  const float lit = sum_lanes(times + line.first, line.end - line.first);
  const float drawn =
      line.is_link ? 1 : saturate(lit / (too_faint * line.least_total + 1e-12F) - 1);
  const Floats per_step = all(drawn * line.least_total / length);
  const Floats least_each = all(line.is_link ? 0 : line.least_each);
  const Floats least_shown = all(line.is_link ? 1 : 0);
  for (std::size_t i = line.first; i < line.end; i += hn::Lanes(Tag())) {
    const Floats shown = clamp(hn::Mul(load(light + i), all(1 / black)), least_shown, all(1));
    const Floats least = hn::Mul(shown, hn::Max(hn::Mul(per_step, load(steps + i)), least_each));
    const Floats time = load(times + i);
    store(hn::IfThenElse(hn::FirstN(Tag(), line.end - i), hn::Max(hn::Mul(all(drawn), time), least),
                         time),
          times + i);
  }
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(sum_lanes);
HWY_EXPORT(measure_steps_lanes);
HWY_EXPORT(hold_line_lanes);

float sum_of(std::span<const float> column) noexcept {
  return HWY_DYNAMIC_DISPATCH(sum_lanes)(column.data(), column.size());
}

void measure_steps(const Samples& samples, std::size_t first, std::size_t end,
                   std::span<float> steps) noexcept {
  HWY_DYNAMIC_DISPATCH(measure_steps_lanes)
  (&samples.x[first], &samples.y[first], end - first, &steps[first]);
}

void hold_line(const HeldLine& line, std::span<const float> light, std::span<const float> steps,
               std::span<float> times) noexcept {
  HWY_DYNAMIC_DISPATCH(hold_line_lanes)(line, light.data(), steps.data(), times.data());
}

}  // namespace animac
#endif
