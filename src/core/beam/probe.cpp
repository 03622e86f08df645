#include "core/beam/probe.hpp"

#include <bit>

#include "core/beam/mesh/line_point.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/probe.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/skin/march-inl.hpp"

// `meets` in ray.cpp has the same steps for one point, and explains them.
HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

using hn::Add, hn::Div, hn::Max, hn::Min, hn::Mul, hn::MulAdd, hn::NegMulAdd, hn::Sub;

// A mask is kept as a byte, with a bit for each lane.
HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag(), mask, bytes.data());
  return bytes[0];
}

HWY_INLINE Mask mask_of(unsigned bits) {
  const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits)};
  return hn::LoadMaskBits(Tag(), bytes.data());
}

HWY_INLINE Mask is_within(const ShadowVolume& shadow, Floats x, Floats y, Floats z) {
  const auto outside = [&](std::size_t i) HWY_ATTR {
    return MulAdd(z, all(shadow.z[i]),
                  MulAdd(y, all(shadow.y[i]), polynomial(x, shadow.w[i], shadow.x[i])));
  };
  return hn::Lt(Max(Max(Max(outside(0), outside(1)), Max(outside(2), outside(3))),
                    Max(outside(4), outside(5))),
                all(0));
}

// It works in the solid's own axes, where the eye has no part along v.
HWY_INLINE Mask rays_meet(const Occluder& occluder, Floats x, Floats y, Floats z, float convergence,
                          Floats longest) {
  const Solid& solid = *occluder.solid;
  x = Sub(x, all(solid.start.x));
  y = Sub(y, all(solid.start.y));
  z = Sub(z, all(solid.start.z));
  const Floats along = dot(x, y, z, solid.d);
  const Floats on_u = dot(x, y, z, solid.u);
  const Floats on_v = dot(x, y, z, solid.v);
  const Floats climb = polynomial(along, solid.eye_along, -convergence);
  const Floats ray_u = polynomial(on_u, solid.eye_away, -convergence);
  const Floats ray_v = Mul(on_v, all(-convergence));
  const Floats c0 = MulAdd(on_u, on_u, Mul(on_v, on_v));
  const Floats c1 = MulAdd(on_u, ray_u, Mul(on_v, ray_v));
  const Floats c2 = MulAdd(ray_u, ray_u, Mul(ray_v, ray_v));

  // Skipping a cone is quicker only among many, since the branch is hard to predict.
  const bool has_many = occluder.cones.size() > 8;
  const Floats pace = Div(all(1), hn::CopySign(Max(hn::Abs(climb), all(1e-7F)), climb));
  Mask met = hn::FirstN(Tag(), 0);
  Floats at_from = Mul(Sub(all(occluder.cones.front().from), along), pace);
  for (const Cone& cone : occluder.cones) {
    const Floats at_to = Mul(Sub(all(cone.to), along), pace);
    const Floats enter = Max(Min(at_from, at_to), all(ray_lift));
    const Floats leave = Min(Max(at_from, at_to), longest);
    at_from = at_to;
    const Mask level = hn::Le(enter, leave);
    if (has_many && hn::AllFalse(Tag(), level)) continue;

    const Floats radius = MulAdd(all(cone.slope), along, all(cone.base));
    const Floats growth = Mul(all(cone.slope), climb);
    const Floats bend = NegMulAdd(growth, growth, c2);
    const Floats best =
        hn::IfThenElse(hn::Gt(bend, all(1e-12F)), Div(hn::MulSub(radius, growth, c1), bend),
                       hn::CopySign(longest, growth));
    const Floats t = clamp(best, enter, leave);

    const Floats away_squared = MulAdd(t, MulAdd(t, c2, Add(c1, c1)), c0);
    const Floats reach = MulAdd(growth, t, radius);
    met = hn::Or(met, hn::And(level, hn::Lt(away_squared, Mul(reach, reach))));
  }
  return met;
}

// Puts the probes in view space, and marks those that are on the screen.
template <bool IsShaped>
HWY_NOINLINE void locate(Probes& probes, std::size_t count, const Solid& solid, const Lens& lens) {
  const std::size_t lanes = hn::Lanes(Tag());
  std::size_t n = 0;
  for (std::size_t i = 0; i < count; i += lanes, ++n) {
    Floats x, y, z;
    if constexpr (IsShaped) {
      shaped_point(solid, load(&probes.along[i]), load(&probes.radius[i]), load(&probes.angle[i]),
                   x, y, z);
    } else {
      skin_point(solid, load(&probes.along[i]), load(&probes.radius[i]), load(&probes.angle[i]), x,
                 y, z);
    }
    store(x, &probes.x[i]);
    store(y, &probes.y[i]);
    store(z, &probes.z[i]);
    probes.lanes_seen[n] = static_cast<std::uint8_t>((1U << lanes) - 1);
    if (!solid.clipped) continue;
    const Floats scale = magnification(lens, z);
    const Floats farthest =
        Max(hn::Abs(MulAdd(x, scale, all(lens.pan.x))), hn::Abs(MulAdd(y, scale, all(lens.pan.y))));
    probes.lanes_seen[n] &=
        bits_of(hn::And(hn::Le(farthest, all(screen_edge)),
                        hn::Lt(Mul(all(lens.convergence), z), all(1 - Lens::nearest))));
  }
  probes.lanes_seen[n - 1] &= (1U << (count - (n - 1) * lanes)) - 1;
}

// Finds which vectors of `count` probes overlap an occluder's extent.
HWY_INLINE void narrow(Occluder& occluder, const float* along, std::size_t count, bool in_order) {
  const std::size_t lanes = hn::Lanes(Tag());
  std::size_t first = 0;
  std::size_t end = (count - 1) / lanes + 1;
  if (in_order) {
    const auto vectors_from_before = [&, vectors = end](float place) {
      std::size_t found = 0;
      for (std::size_t step = std::bit_floor(vectors); step > 0; step /= 2) {
        const std::size_t next = std::min(found + step, vectors);
        found = along[(next - 1) * lanes] < place ? next : found;
      }
      return found;
    };
    first = std::max<std::size_t>(vectors_from_before(occluder.extent.from), 1) - 1;
    end = vectors_from_before(occluder.extent.to + 1e-6F);
  }
  occluder.first_vector = first;
  occluder.end_vector = end;
}

// The same for gaps, which may lie anywhere along the bone.
HWY_INLINE void narrow(Occluder& occluder, const GapAxis& along, std::size_t count,
                       bool is_shaped) {
  occluder.first_vector = occluder.end_vector = 0;
  for (std::size_t n = 0, i = 0; i < count; ++n, i += hn::Lanes(Tag())) {
    const Floats seen = load(&along.seen[i]);
    const Floats unseen = Add(seen, load(&along.step[i]));
    const Mask level = hn::And(hn::Le(Min(seen, unseen), all(occluder.extent.to)),
                               hn::Ge(Max(seen, unseen), all(occluder.extent.from)));
    if (!is_shaped && hn::AllFalse(Tag(), hn::And(level, hn::FirstN(Tag(), count - i)))) continue;
    if (occluder.end_vector == 0) occluder.first_vector = n;
    occluder.end_vector = n + 1;
  }
}

// Clears the lanes of one vector that an occluder hides.
template <bool IsShaped>
HWY_INLINE void cast_rays(Probes& probes, std::size_t n, const Occluder& occluder, float margin,
                          Floats longest, const Lens& lens) {
  const std::size_t i = n * hn::Lanes(Tag());
  const Floats x = load(&probes.x[i]), y = load(&probes.y[i]), z = load(&probes.z[i]);
  unsigned hidden = 0;
  if constexpr (IsShaped) {
    const Mask wanted =
        hn::And(mask_of(probes.lanes_seen[n]), is_within(*occluder.shadow, x, y, z));
    if (hn::AllFalse(Tag(), wanted)) return;
    hidden = bits_of(rays_meet_shaped(*occluder.solid, margin, x, y, z, lens, wanted));
  } else {
    hidden = bits_of(rays_meet(occluder, x, y, z, lens.convergence, longest));
  }
  probes.lanes_seen[n] &= ~hidden;
}

// Marks the vectors that reach into the shadow volume, and then casts their rays. Neither loop
// branches on its results, so iterations overlap.
HWY_NOINLINE void occlude_plain(Probes& probes, const Occluder& occluder, const Lens lens) {
  const ShadowVolume& shadow = *occluder.shadow;
  const Floats longest = all(ray_length(lens));
  for (std::size_t first = occluder.first_vector; first < occluder.end_vector; first += 64) {
    std::uint64_t suspects = 0;
    for (std::size_t n = std::min(first + 64, occluder.end_vector); n-- > first;) {
      const std::size_t i = n * hn::Lanes(Tag());
      const Mask within =
          is_within(shadow, load(&probes.x[i]), load(&probes.y[i]), load(&probes.z[i]));
      suspects = 2 * suspects + ((bits_of(within) & probes.lanes_seen[n]) != 0 ? 1 : 0);
    }
    for (; suspects != 0; suspects &= suspects - 1) {
      cast_rays<false>(probes, first + static_cast<std::size_t>(std::countr_zero(suspects)),
                       occluder, 0, longest, lens);
    }
  }
}

// Casts every ray within the occluder's extent. For a few rays, that is quicker than culling.
template <bool IsShaped>
HWY_NOINLINE void occlude_all(Probes& probes, const Occluder& occluder, float margin,
                              const Lens lens) {
  const Floats longest = all(ray_length(lens));
  for (std::size_t n = occluder.first_vector; n < occluder.end_vector; ++n)
    cast_rays<IsShaped>(probes, n, occluder, margin, longest, lens);
}

// Each ray looks in its own cell of the grid, so these go one by one.
HWY_NOINLINE void occlude_by_triangles(Probes& probes, std::size_t count, const Lens& lens) {
  const std::size_t lanes = hn::Lanes(Tag());
  for (std::size_t n = 0; n * lanes < count; ++n) {
    for (unsigned left = probes.lanes_seen[n]; left != 0; left &= left - 1) {
      const auto lane = static_cast<unsigned>(std::countr_zero(left));
      const std::size_t i = n * lanes + lane;
      const glm::vec3 point = to_screen_space({probes.x[i], probes.y[i], probes.z[i]}, lens);
      if (probes.triangles->hides(point, ray_lift, probes.filter))
        probes.lanes_seen[n] &= ~(1U << lane);
    }
  }
}

HWY_INLINE float margin_for(const Probes& probes, const Solid& solid, const Occluder& occluder) {
  return occluder.solid == &solid ? probes.own_margin : 0;
}

}  // namespace

// The last vector of each arc spills into the next arc, which then overwrites it.
void spread_lanes(Probes& probes, std::span<const Arc> arcs, const int* counts) {
  std::size_t first = 0;
  for (const Arc arc : arcs) {
    const int count = *counts++;
    const std::size_t end = first + static_cast<std::size_t>(count * (arc.repeats + 1));
    const auto in_copy = static_cast<float>(count);
    Floats number = hn::Iota(Tag(), 0);
    for (std::size_t i = first; i < end; i += hn::Lanes(Tag())) {
      const Floats copy = hn::Floor(polynomial(number, 0.5F / in_copy, 1 / in_copy));
      const Floats share = Mul(NegMulAdd(copy, all(in_copy), number), all(1 / (in_copy - 1)));
      const auto place = [&](float from, float to, float step) HWY_ATTR {
        return MulAdd(copy, all(step), polynomial(share, from, to - from));
      };
      store(place(arc.from.along, arc.to.along, arc.step.along), &probes.along[i]);
      store(place(arc.from.radius, arc.to.radius, arc.step.radius), &probes.radius[i]);
      store(polynomial(share, arc.from_angle, arc.to_angle - arc.from_angle), &probes.angle[i]);
      number = Add(number, all(static_cast<float>(hn::Lanes(Tag()))));
    }
    first = end;
  }
}

void probe_lanes(Probes& probes, std::size_t count, const Solid& solid,
                 std::span<Occluder> occluders, const Lens& lens) {
  (solid.shaped ? locate<true> : locate<false>)(probes, count, solid, lens);
  for (Occluder& occluder : occluders) {
    narrow(occluder, probes.along.data(), count, probes.in_order);
    if (occluder.solid->shaped) {
      occlude_all<true>(probes, occluder, margin_for(probes, solid, occluder), lens);
    } else {
      occlude_plain(probes, occluder, lens);
    }
  }
  if (probes.triangles != nullptr) occlude_by_triangles(probes, count, lens);
  const std::size_t lanes = hn::Lanes(Tag());
  for (std::size_t n = 0, word = 0; n * lanes < count; ++word) {
    std::uint64_t bits = 0;
#pragma GCC unroll 8
    for (std::size_t bit = 0; bit < 64; bit += lanes, ++n)
      bits |= std::uint64_t{probes.lanes_seen[n]} << bit;
    probes.seen[word] = bits;
  }
}

void bisect_lanes(Probes& probes, const Gaps& gaps, std::size_t count, int halvings,
                  const Solid& solid, std::span<Occluder> occluders, const Lens& lens,
                  float* reached) {
  const std::size_t lanes = hn::Lanes(Tag());
  const auto aim = [&](std::size_t i, Floats known, float stride) HWY_ATTR {
    const Floats share = Add(known, all(stride));
    store(known, reached + i);
    store(MulAdd(share, load(&gaps[0].step[i]), load(&gaps[0].seen[i])), &probes.along[i]);
    store(MulAdd(share, load(&gaps[1].step[i]), load(&gaps[1].seen[i])), &probes.radius[i]);
    store(MulAdd(share, load(&gaps[2].step[i]), load(&gaps[2].seen[i])), &probes.angle[i]);
  };
  for (Occluder& occluder : occluders) narrow(occluder, gaps[0], count, solid.shaped);
  float stride = 0.5F;
  for (std::size_t i = 0; i < count; i += lanes) aim(i, all(0), stride);
  for (int round = 0; round < halvings; ++round, stride /= 2) {
    (solid.shaped ? locate<true> : locate<false>)(probes, count, solid, lens);
    for (const Occluder& occluder : occluders) {
      if (occluder.end_vector == 0) continue;
      (occluder.solid->shaped
           ? occlude_all<true>
           : occlude_all<false>)(probes, occluder, margin_for(probes, solid, occluder), lens);
    }
    if (probes.triangles != nullptr) occlude_by_triangles(probes, count, lens);
    for (std::size_t n = 0, i = 0; i < count; ++n, i += lanes) {
      const Floats gain = hn::IfThenElseZero(mask_of(probes.lanes_seen[n]), all(stride));
      aim(i, Add(load(reached + i), gain), stride / 2);
    }
  }
}

void point_lanes(const Solid& solid, ProfilePoint profile_point, float angle, glm::vec3& point) {
  Floats x, y, z;
  shaped_point(solid, all(profile_point.along), all(profile_point.radius), all(angle), x, y, z);
  point = {hn::GetLane(x), hn::GetLane(y), hn::GetLane(z)};
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(spread_lanes);
HWY_EXPORT(probe_lanes);
HWY_EXPORT(bisect_lanes);
HWY_EXPORT(point_lanes);

// Uses the same arithmetic as the samples, so that a jump lands exactly where its chain begins.
glm::vec3 Solid::shaped_point(ProfilePoint profile_point, float angle) const noexcept {
  glm::vec3 point;
  HWY_DYNAMIC_DISPATCH(point_lanes)(*this, profile_point, angle, point);
  return point;
}

void spread(Probes& probes, std::span<const Arc> arcs, std::span<const int> counts) noexcept {
  HWY_DYNAMIC_DISPATCH(spread_lanes)(probes, arcs, counts.data());
}

void probe(Probes& probes, std::size_t count, const Solid& solid, std::span<Occluder> occluders,
           const Lens& lens) noexcept {
  HWY_DYNAMIC_DISPATCH(probe_lanes)(probes, count, solid, occluders, lens);
}

void bisect(Probes& probes, const Gaps& gaps, std::size_t count, int halvings, const Solid& solid,
            std::span<Occluder> occluders, const Lens& lens, Probes::Column& reached) noexcept {
  HWY_DYNAMIC_DISPATCH(bisect_lanes)
  (probes, gaps, count, halvings, solid, occluders, lens, reached.data());
}

}  // namespace animac
#endif
