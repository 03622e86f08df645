#include "beam/trace.hpp"

#include "beam/edges.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "beam/trace.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "beam/lanes-inl.hpp"

// Strokes are short, so the work is in two passes. The first goes stroke by stroke and does as
// little as it can. The second has whole chains, and keeps every lane busy. In both, the last
// vector runs on into samples that are then written again, which is cheaper than masking it.
HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

struct Columns {
  float *along, *radius, *angle, *level;
};

HWY_INLINE Floats at(const Cubic& cubic, Floats w) {
  return polynomial(w, cubic.c0, cubic.c1, cubic.c2, cubic.c3);
}

// Writes where the beam is on its bone, and its level.
void follow_strokes(const Drawing& drawing, const FrameTiming timing, const Columns out) {
  const Tag tag;
  const auto lanes = static_cast<int>(hn::Lanes(tag));
  const auto fill_jump = [&](const Jump& jump) HWY_ATTR {
    const std::size_t end = timing.sample_from(jump.end());
    for (std::size_t i = timing.sample_from(jump.start); i < end; i += lanes) {
      hn::StoreU(all(drawing.jump_level), tag, out.level + i);
    }
  };

  for (const Chain& chain : drawing.chains) {
    fill_jump(chain.jump);
    const auto chain_end =
        static_cast<int>(timing.sample_from(drawing.jump_after(chain, timing.length).start));
    const float span = chain.backward ? -2 : 2;
    const std::ptrdiff_t stride = chain.backward ? -1 : 1;
    std::ptrdiff_t index = chain.nth(0);
    auto first = static_cast<int>(timing.sample_from(chain.jump.end()));
    for (std::uint32_t left = chain.size(); left > 0; --left, index += stride) {
      const Stroke& stroke = drawing.strokes[index];
      const Slot slot = drawing.slots[index];
      const int end =
          left == 1 ? chain_end
                    : std::min(static_cast<int>(std::ceil(drawing.slots[index + stride].start -
                                                          timing.first_sample)),
                               chain_end);
      const Floats w_step = all(span / slot.duration);
      const float from_middle = timing.time_of(first) - slot.start - slot.duration / 2;
      Floats time = hn::Add(hn::Iota(tag, 0), all(from_middle));
      for (int i = first; i < end; i += lanes) {
        const Floats w = clamp(hn::Mul(time, w_step), all(-1), all(1));
        hn::StoreU(at(stroke.along, w), tag, out.along + i);
        hn::StoreU(at(stroke.radius, w), tag, out.radius + i);
        hn::StoreU(at(stroke.angle, w), tag, out.angle + i);
        hn::StoreU(all(slot.level), tag, out.level + i);
        time = hn::Add(time, all(static_cast<float>(lanes)));
      }
      first = std::max(first, end);
    }
  }
  Jump closing = drawing.jump_after(*(drawing.chains.end() - 1), timing.length);
  closing.move = timing.length;  // to the last sample, whatever the rounding
  fill_jump(closing);
}

// Takes points in view space through the lens, and writes the samples.
class Projector {
 public:
  Projector(const Lens& lens, const float* level, Samples& out)
      : lens_(lens),
        level_(level),
        x_(out.x.data()),
        y_(out.y.data()),
        z_(out.z.data()),
        depth_(out.depth.data()) {}

  // Most bones lie wholly on the screen, and need no guard.
  HWY_INLINE void put(std::size_t i, Floats x, Floats y, Floats depth, bool guard) const {
    const Tag tag;
    const Floats scale = magnification(lens_, depth);
    x = hn::MulAdd(x, scale, all(lens_.pan.x));
    y = hn::MulAdd(y, scale, all(lens_.pan.y));
    Floats z = clamp(hn::LoadU(tag, level_ + i), all(0), all(1));
    if (guard) {
      const Floats margin = hn::Sub(all(dark_edge), hn::Max(hn::Abs(x), hn::Abs(y)));
      z = hn::Mul(z, clamp(hn::Mul(margin, all(1 / (dark_edge - screen_edge))), all(0), all(1)));
      x = clamp(x, all(-1), all(1));
      y = clamp(y, all(-1), all(1));
    }
    hn::StoreU(x, tag, x_ + i);
    hn::StoreU(y, tag, y_ + i);
    hn::StoreU(z, tag, z_ + i);
    hn::StoreU(depth, tag, depth_ + i);
  }

 private:
  Lens lens_;
  const float* level_;
  float *x_, *y_, *z_, *depth_;
};

void project_chains(const Drawing& drawing, const FrameTiming timing, const Columns in,
                    const Projector projector) {
  const Tag tag;
  const auto leap = [&](const Jump& jump, std::size_t end) HWY_ATTR {
    const glm::vec3 way = jump.to - jump.from;
    for (std::size_t i = timing.sample_from(jump.start); i < end; i += hn::Lanes(tag)) {
      const Floats time =
          hn::Add(hn::Iota(tag, 0), all(timing.time_of(i) - jump.start - jump.wait));
      const Floats t = clamp(hn::Div(time, all(std::max(jump.move, 1e-3F))), all(0), all(1));
      const Floats eased = polynomial(t, 0.0F, 0.0F, 3.0F, -2.0F);
      projector.put(i, polynomial(eased, jump.from.x, way.x), polynomial(eased, jump.from.y, way.y),
                    polynomial(eased, jump.from.z, way.z), true);
    }
  };

  for (const Chain& chain : drawing.chains) {
    const std::size_t first = timing.sample_from(chain.jump.end());
    const std::size_t end = timing.sample_from(drawing.jump_after(chain, timing.length).start);
    leap(chain.jump, first);
    const Solid solid = *chain.solid;  // a copy, which the stores below cannot alias
    for (std::size_t i = first; i < end; i += hn::Lanes(tag)) {
      Floats x, y, depth;
      skin_point(solid, hn::LoadU(tag, in.along + i), hn::LoadU(tag, in.radius + i),
                 hn::LoadU(tag, in.angle + i), x, y, depth);
      projector.put(i, x, y, depth, solid.clipped);
    }
  }
  leap(drawing.jump_after(*(drawing.chains.end() - 1), timing.length), timing.samples);
}

}  // namespace

void trace_lanes(const Drawing& drawing, const Lens& lens, const FrameTiming& timing, float* along,
                 float* radius, float* angle, std::span<float> level, Samples& samples) {
  const Columns columns{along, radius, angle, level.data()};
  follow_strokes(drawing, timing, columns);
  soften_edges(drawing, timing, level);
  project_chains(drawing, timing, columns, Projector(lens, level.data(), samples));
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(trace_lanes);

Tracer::Tracer(std::size_t most_samples)
    : along_(most_samples + Samples::slack), radius_(along_), angle_(along_), level_(along_) {
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

void Tracer::trace(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
                   Samples& samples) noexcept {
  HWY_DYNAMIC_DISPATCH(trace_lanes)(drawing, lens, timing, along_.data(), radius_.data(),
                                    angle_.data(), level_, samples);
}

}  // namespace animac
#endif
