#include "beam/trace.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "beam/trace.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "beam/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats at(const Cubic& cubic, Floats w) {
  return polynomial(w, cubic.c0, cubic.c1, cubic.c2, cubic.c3);
}

// Writes points in view space. A stroke's last vector runs on into the next stroke's samples, which
// are then written again; that is cheaper than masking it.
HWY_INLINE void follow(std::span<const Stroke> strokes, const Solid* solids,
                       const FrameTiming& timing, float* xs, float* ys, float* zs) {
  const Tag tag;
  const auto lanes = static_cast<float>(hn::Lanes(tag));
  for (Runs runs(strokes, timing); runs.next();) {
    const Stroke& stroke = *runs.stroke;
    Floats count = hn::Iota(tag, 0);
    for (std::size_t i = runs.first; i < runs.end; i += hn::Lanes(tag)) {
      const Floats w = clamp(hn::MulAdd(count, all(runs.w_step), all(runs.first_w)), all(-1), all(1));
      Floats x = at(stroke.path[0], w);
      Floats y = at(stroke.path[1], w);
      Floats z = at(stroke.path[2], w);
      if (stroke.kind == Stroke::Kind::skin) skin_point(solids[stroke.bone], x, y, z, x, y, z);
      hn::StoreU(x, tag, xs + i);
      hn::StoreU(y, tag, ys + i);
      hn::StoreU(z, tag, zs + i);
      count = hn::Add(count, all(lanes));
    }
  }
}

HWY_INLINE void flatten(const Lens lens, std::size_t count, Samples& samples) {
  const Tag tag;
  float* const xs = samples.x.data();
  float* const ys = samples.y.data();
  float* const zs = samples.z.data();
  const float* const depths = samples.depth.data();
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const Floats scale = magnification(lens, hn::LoadU(tag, depths + i));
    const Floats x = hn::MulAdd(hn::LoadU(tag, xs + i), scale, all(lens.pan.x));
    const Floats y = hn::MulAdd(hn::LoadU(tag, ys + i), scale, all(lens.pan.y));
    const Floats margin = hn::Sub(all(dark_edge), hn::Max(hn::Abs(x), hn::Abs(y)));
    const Floats gate = clamp(hn::Mul(margin, all(1 / (dark_edge - screen_edge))), all(0), all(1));
    hn::StoreU(clamp(x, all(-1), all(1)), tag, xs + i);
    hn::StoreU(clamp(y, all(-1), all(1)), tag, ys + i);
    hn::StoreU(hn::Mul(clamp(hn::LoadU(tag, zs + i), all(0), all(1)), gate), tag, zs + i);
  }
}

}  // namespace

void trace_lanes(std::span<const Stroke> strokes, const Scene& scene, const FrameTiming& timing,
                 Samples& samples) {
  follow(strokes, scene.solids().data(), timing, samples.x.data(), samples.y.data(),
         samples.depth.data());
  flatten(scene.lens(), timing.samples, samples);
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(trace_lanes);

void prepare_kernels() { hwy::GetChosenTarget().Update(hwy::SupportedTargets()); }

void trace(std::span<const Stroke> strokes, const Scene& scene, const FrameTiming& timing,
           Samples& samples) noexcept {
  HWY_DYNAMIC_DISPATCH(trace_lanes)(strokes, scene, timing, samples);
}

}  // namespace animac
#endif
