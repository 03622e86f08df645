#include "beam/probe.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "beam/probe.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "beam/skin/march-inl.hpp"

// probe_scalar.cpp has the same steps one point at a time, and explains them.
HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

using hn::Add, hn::Div, hn::Max, hn::Min, hn::Mul, hn::MulAdd, hn::NegMulAdd, hn::Sub;

HWY_INLINE Floats dot(Floats ax, Floats ay, Floats az, Floats bx, Floats by, Floats bz) {
  return MulAdd(az, bz, MulAdd(ay, by, Mul(ax, bx)));
}

HWY_INLINE Mask rays_meet(const Solid& solid, Floats x, Floats y, Floats z, const Lens& lens,
                          Floats longest, Mask wanted) {
  const Floats ray_x = Mul(all(-lens.convergence), x);
  const Floats ray_y = Mul(all(-lens.convergence), y);
  const Floats ray_z = NegMulAdd(all(lens.convergence), z, all(1));
  x = Sub(x, all(solid.start.x));
  y = Sub(y, all(solid.start.y));
  z = Sub(z, all(solid.start.z));

  const Floats along = HWY_NAMESPACE::dot(x, y, z, solid.d);
  const Floats climb = HWY_NAMESPACE::dot(ray_x, ray_y, ray_z, solid.d);
  const Floats c0 = NegMulAdd(along, along, dot(x, y, z, x, y, z));
  const Floats c1 = NegMulAdd(along, climb, dot(x, y, z, ray_x, ray_y, ray_z));
  const Floats c2 = NegMulAdd(climb, climb, dot(ray_x, ray_y, ray_z, ray_x, ray_y, ray_z));

  // Most rays pass too far from the axis, which takes no division to see.
  const Mask none = hn::FirstN(Tag(), 0);
  const Floats clearance = Mul(Sub(c0, all(1.01F * solid.widest * solid.widest + 1e-6F)), c2);
  wanted = hn::And(wanted, hn::Le(clearance, MulAdd(c1, c1, all(1e-6F))));
  if (hn::AllFalse(Tag(), wanted)) return none;

  const Floats pace = Div(all(1), hn::CopySign(Max(hn::Abs(climb), all(1e-7F)), climb));
  Mask met = none;
  Floats at_from = Mul(hn::Neg(along), pace);
  for (const Cone& cone : solid.cones) {
    const Floats at_to = Mul(Sub(all(cone.to), along), pace);
    const Floats enter = Max(Min(at_from, at_to), all(ray_lift));
    const Floats leave = Min(Max(at_from, at_to), longest);
    at_from = at_to;
    const Mask level = hn::And(wanted, hn::Le(enter, leave));
    if (hn::AllFalse(Tag(), level)) continue;

    const Floats radius = MulAdd(all(cone.slope), along, all(cone.base));
    const Floats growth = Mul(all(cone.slope), climb);
    const Floats bend = NegMulAdd(growth, growth, c2);
    const Floats lowest = Div(hn::MulSub(radius, growth, c1), Max(bend, all(1e-12F)));
    const Floats best =
        hn::IfThenElse(hn::Gt(bend, all(1e-12F)), lowest, hn::CopySign(longest, growth));
    const Floats t = clamp(best, enter, leave);

    const Floats away_squared = MulAdd(t, MulAdd(t, c2, Add(c1, c1)), c0);
    const Floats reach = MulAdd(growth, t, radius);
    met = hn::Or(met, hn::And(level, hn::Lt(away_squared, Mul(reach, reach))));
    wanted = hn::AndNot(met, wanted);
    if (hn::AllFalse(Tag(), wanted)) break;
  }
  return met;
}

// A frame with no shaped solid has a loop of its own, which stays small.
template <bool AnyShaped>
HWY_NOINLINE void probe_all(Probes& probes, std::size_t count, const Solid& solid,
                            std::span<const Solid* const> screens, const Lens& lens) {
  const Tag tag;
  const Floats longest = all(ray_length(lens));
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    Floats x, y, z;
    if (AnyShaped && solid.shaped) {
      shaped_point(solid, load(&probes.along[i]), load(&probes.radius[i]), load(&probes.angle[i]),
                   x, y, z);
    } else {
      skin_point(solid, load(&probes.along[i]), load(&probes.radius[i]), load(&probes.angle[i]), x,
                 y, z);
    }

    Mask seen = hn::FirstN(tag, count - i);
    const Floats scale = magnification(lens, z);
    const Floats spot_x = MulAdd(x, scale, all(lens.pan.x));
    const Floats spot_y = MulAdd(y, scale, all(lens.pan.y));
    if (solid.clipped) {
      seen = hn::And(seen, hn::Le(Max(hn::Abs(spot_x), hn::Abs(spot_y)), all(screen_edge)));
      seen = hn::And(seen, hn::Lt(Mul(all(lens.convergence), z), all(1 - Lens::nearest)));
    }
    for (const Solid* screen : screens) {
      const Mask at_risk = hn::And(seen, behind(screen->box, spot_x, spot_y, z));
      if (hn::AllFalse(tag, at_risk)) continue;
      seen = hn::AndNot(AnyShaped && screen->shaped
                            ? rays_meet_shaped(*screen, screen == &solid ? probes.own_margin : 0, x,
                                               y, z, lens, at_risk)
                            : rays_meet(*screen, x, y, z, lens, longest, at_risk),
                        seen);
    }
    hn::StoreU(hn::IfThenElseZero(seen, all(1)), tag, &probes.seen[i]);
  }
}

}  // namespace

void probe_lanes(Probes& probes, std::size_t count, const Solid& solid,
                 std::span<const Solid* const> screens, const Lens& lens) {
  (solid.form != nullptr ? probe_all<true> : probe_all<false>)(probes, count, solid, screens, lens);
}

void point_lanes(const Solid& solid, Station station, float angle, glm::vec3& point) {
  Floats x, y, z;
  shaped_point(solid, all(station.along), all(station.radius), all(angle), x, y, z);
  point = {hn::GetLane(x), hn::GetLane(y), hn::GetLane(z)};
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(probe_lanes);
HWY_EXPORT(point_lanes);

// By the same sums as the samples, so that a jump lands exactly where its chain begins.
glm::vec3 Solid::shaped_point(Station station, float angle) const noexcept {
  glm::vec3 point;
  HWY_DYNAMIC_DISPATCH(point_lanes)(*this, station, angle, point);
  return point;
}

void probe(Probes& probes, std::size_t count, const Solid& solid,
           std::span<const Solid* const> screens, const Lens& lens) noexcept {
  HWY_DYNAMIC_DISPATCH(probe_lanes)(probes, count, solid, screens, lens);
}

}  // namespace animac
#endif
