// Ray marching through shaped solids. There is no closed form, so a ray is clipped to a cylinder
// round each cell of the bone, and sampled at steps. Like simd-inl.hpp, it has a toggling guard.
#if defined(ANIMAC_BEAM_MARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_MARCH_INL
#undef ANIMAC_BEAM_MARCH_INL
#else
#define ANIMAC_BEAM_MARCH_INL
#endif

#include <glm/geometric.hpp>

#include "core/beam/probe.hpp"
#include "core/beam/skin/surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

// Good to 7e-4 (a least-squares fit on the first octant).
HWY_INLINE Floats angle_of(Floats x, Floats y) {
  const Floats across = hn::Abs(x);
  const Floats up = hn::Abs(y);
  const Floats tan = hn::Div(hn::Min(across, up), hn::Max(hn::Max(across, up), all(1e-20F)));
  Floats angle = hn::Mul(tan, polynomial(hn::Mul(tan, tan), 0.995354F, -0.288679F, 0.079331F));
  angle = hn::IfThenElse(hn::Gt(up, across), hn::Sub(all(pi / 2), angle), angle);
  angle = hn::IfThenElse(hn::Lt(x, all(0)), hn::Sub(all(pi), angle), angle);
  return hn::CopySign(angle, y);
}

// Whether a place in a cross-section lies under the skin by more than `margin`.
HWY_INLINE Mask is_inside(const Solid& solid, Floats s, Floats on_u, Floats on_v, float margin,
                          Mask wanted) {
  const Surface& surface = *solid.surface;
  Floats cos, sin;
  resolve_turn(solid, s, cos, sin);
  rotate(cos, hn::Neg(sin), on_u, on_v);
  on_u = hn::Mul(on_u, all(1 / surface.wide));
  on_v = hn::Mul(on_v, all(1 / surface.deep));
  const Floats away = hn::Add(hn::Sqrt(hn::MulAdd(on_u, on_u, hn::Mul(on_v, on_v))), all(margin));
  const Floats radius = hn::Mul(look_up(surface.profile, s), all(surface.r));
  wanted = hn::And(wanted, hn::Lt(away, radius));
  if (!surface.is_rough() || hn::AllFalse(Tag(), wanted)) return wanted;
  return hn::And(wanted,
                 hn::Lt(away, hn::Mul(radius, thickness(surface, s, angle_of(on_u, on_v)))));
}

// Keeps the part of each ray where `at_0 + t·rate` is positive.
HWY_INLINE void keep_positive(Floats at_0, Floats rate, Floats& enter, Floats& leave) {
  const Mask rises = hn::Gt(rate, all(0));
  const Floats gap = hn::Div(at_0, hn::Max(hn::Abs(rate), all(1e-9F)));
  enter = hn::IfThenElse(rises, hn::Max(enter, hn::Neg(gap)), enter);
  leave = hn::IfThenElse(rises, leave, hn::Min(leave, gap));
}

// A cell lies between two ribs, and runs from `first_s` for `span_s`.
struct Cell {
  const Rib &from, &to;
  float first_s, span_s;
  float radius;  // of a cylinder that holds it
};

HWY_INLINE Mask rays_meet_cell(const Solid& solid, const Cell& cell, Floats x, Floats y, Floats z,
                               const Lens& lens, float margin, Mask wanted) {
  constexpr float most_steps = 24;
  const Floats ray_x = hn::Mul(all(-lens.convergence), x);
  const Floats ray_y = hn::Mul(all(-lens.convergence), y);
  const Floats ray_z = hn::NegMulAdd(all(lens.convergence), z, all(1));
  const auto place = [&](const Rib& rib, const glm::vec3& axis) HWY_ATTR {
    return hn::Sub(dot(x, y, z, axis), all(glm::dot(rib.centre, axis)));
  };
  const auto rate = [&](const glm::vec3& axis) HWY_ATTR { return dot(ray_x, ray_y, ray_z, axis); };

  const Floats past = place(cell.from, cell.from.d), past_rate = rate(cell.from.d);
  const Floats short_of = place(cell.to, -cell.to.d), short_rate = rate(-cell.to.d);
  Floats enter = all(ray_lift);
  Floats leave = all(ray_length(lens));
  keep_positive(past, past_rate, enter, leave);
  keep_positive(short_of, short_rate, enter, leave);
  Mask met = hn::FirstN(Tag(), 0);
  if (hn::AllFalse(Tag(), hn::And(wanted, hn::Lt(enter, leave)))) return met;

  const Floats u = place(cell.from, cell.from.u), u_rate = rate(cell.from.u);
  const Floats v = place(cell.from, cell.from.v), v_rate = rate(cell.from.v);
  const Floats per_speed =
      hn::Div(all(1), hn::MulAdd(u_rate, u_rate, hn::MulAdd(v_rate, v_rate, all(1e-12F))));
  const Floats nearest = hn::Neg(hn::Mul(hn::MulAdd(u, u_rate, hn::Mul(v, v_rate)), per_speed));
  const Floats miss_u = hn::MulAdd(nearest, u_rate, u);
  const Floats miss_v = hn::MulAdd(nearest, v_rate, v);
  const Floats room =
      hn::NegMulAdd(miss_u, miss_u, hn::NegMulAdd(miss_v, miss_v, all(cell.radius * cell.radius)));
  const Floats half_chord = hn::Sqrt(hn::Mul(hn::Max(room, all(0)), per_speed));
  enter = hn::Max(enter, hn::Sub(nearest, half_chord));
  leave = hn::Min(leave, hn::Add(nearest, half_chord));
  wanted = hn::And(wanted, hn::Lt(enter, leave));
  if (hn::AllFalse(Tag(), wanted)) return met;

  // Each ray has its own steps, so its result does not depend on the other lanes.
  const Floats middle = hn::Mul(hn::Add(enter, leave), all(0.5F));
  const Floats reach = hn::Sub(leave, middle);
  const Floats step = hn::Max(all(solid.surface->grain), hn::Mul(reach, all(2 / most_steps)));
  const bool is_straight = solid.surface->ribs.empty();
  // From the middle outward, since a ray that meets the solid at all most likely does so there.
  for (int i = 0;; i = i > 0 ? -i : 1 - i) {
    const Floats aside = hn::Mul(step, all(static_cast<float>(i)));
    wanted = hn::And(wanted, hn::Le(hn::Abs(aside), reach));
    if (hn::AllFalse(Tag(), wanted)) return met;
    const Floats t = hn::Add(middle, aside);
    const Floats gone = hn::MulAdd(t, past_rate, past);
    const Floats share =
        hn::Div(gone, hn::Max(hn::Add(gone, hn::MulAdd(t, short_rate, short_of)), all(1e-9F)));
    Floats on_u = hn::MulAdd(t, u_rate, u);
    Floats on_v = hn::MulAdd(t, v_rate, v);
    if (!is_straight) {
      on_u = mix(on_u, hn::MulAdd(t, rate(cell.to.u), place(cell.to, cell.to.u)), share);
      on_v = mix(on_v, hn::MulAdd(t, rate(cell.to.v), place(cell.to, cell.to.v)), share);
    }
    const Floats s = polynomial(share, cell.first_s, cell.span_s);
    met = hn::Or(met, is_inside(solid, s, on_u, on_v, margin, wanted));
    wanted = hn::AndNot(met, wanted);
  }
}

// A ray must go `margin` under the skin to count.
HWY_INLINE Mask rays_meet_shaped(const Solid& solid, float margin, Floats x, Floats y, Floats z,
                                 const Lens& lens, Mask wanted) {
  const Surface& surface = *solid.surface;
  if (surface.ribs.empty()) {
    const Rib start{solid.start, solid.u, solid.d, solid.v};
    const Rib end{solid.start + std::max(solid.length, 1e-4F) * solid.d, solid.u, solid.d, solid.v};
    return rays_meet_cell(solid, {start, end, 0, 1, solid.widest}, x, y, z, lens, margin, wanted);
  }

  const Floats scale = magnification(lens, z);
  const Floats spot_x = hn::MulAdd(x, scale, all(lens.pan.x));
  const Floats spot_y = hn::MulAdd(y, scale, all(lens.pan.y));
  const float span_s = 1 / static_cast<float>(surface.ribs.size() - 1);
  const float radius = solid.widest + span_s * solid.length;
  Mask met = hn::FirstN(Tag(), 0);
  for (std::size_t box = 0; box < surface.boxes.size(); ++box) {
    const Mask occludable = hn::And(wanted, behind(surface.boxes[box], spot_x, spot_y, z));
    for (std::size_t i = box * Surface::cells_in_box; i < (box + 1) * Surface::cells_in_box; ++i) {
      const Mask open = hn::AndNot(met, occludable);
      if (hn::AllFalse(Tag(), open)) break;
      const Cell cell{surface.ribs[i], surface.ribs[i + 1], span_s * static_cast<float>(i), span_s,
                      radius};
      met = hn::Or(met, rays_meet_cell(solid, cell, x, y, z, lens, margin, open));
    }
  }
  return met;
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
