// SIMD evaluation of a `Surface`, for the kernels. Like simd-inl.hpp, it has a toggling guard.
#if defined(ANIMAC_BEAM_SURFACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_SURFACE_INL
#undef ANIMAC_BEAM_SURFACE_INL
#else
#define ANIMAC_BEAM_SURFACE_INL
#endif

#include "core/beam/simd-inl.hpp"
#include "core/beam/skin/surface.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

// Splits any position into a clamped cell index and the fraction across that cell.
HWY_INLINE Ints cell_of(Floats place, int cells, Floats& share) {
  const Ints cell = hn::Min(hn::Max(hn::ConvertTo(IntTag(), place), hn::Zero(IntTag())),
                            hn::Set(IntTag(), cells - 1));
  share = hn::Sub(place, hn::ConvertTo(Tag(), cell));
  return cell;
}

// Linear interpolation between evenly spaced points.
HWY_INLINE Floats look_up(std::span<const float> points, Floats s) {
  if (points.size() == 2) return polynomial(s, points[0], points[1] - points[0]);
  const auto cells = static_cast<int>(points.size()) - 1;
  Floats share;
  const Ints cell = cell_of(hn::Mul(s, all(static_cast<float>(cells))), cells, share);
  return mix(hn::GatherIndex(Tag(), points.data(), cell),
             hn::GatherIndex(Tag(), points.data() + 1, cell), share);
}

// Maps a position on the skin to the position in the picture that shows there.
HWY_INLINE void unwarp(std::span<const Warp> warps, Floats& x, Floats& y) {
  for (const Warp& warp : warps) {
    const Floats dx = hn::Sub(x, all(warp.centre.x));
    const Floats dy = hn::Sub(y, all(warp.centre.y));
    const Floats far_x = hn::Mul(dx, all(warp.per_reach.x));
    const Floats far_y = hn::Mul(dy, all(warp.per_reach.y));
    const Floats within =
        hn::Max(hn::NegMulAdd(far_x, far_x, hn::NegMulAdd(far_y, far_y, all(1))), all(0));
    const Floats pull = hn::Mul(within, within);
    x = hn::NegMulAdd(pull, polynomial(dx, warp.move.x, warp.pinch.x), x);
    y = hn::NegMulAdd(pull, polynomial(dy, warp.move.y, warp.pinch.y), y);
  }
}

// A picture's middle lies on the bone's own v, and it reads the right way round from outside.
HWY_INLINE Floats across_picture(Floats own_angle) {
  const Floats x = polynomial(own_angle, 0.75F, -1 / two_pi);
  return hn::Sub(x, hn::Floor(x));
}

HWY_INLINE void place_in_picture(const Surface& surface, Floats s, Floats own_angle, Floats& x,
                                 Floats& y) {
  x = across_picture(own_angle);
  y = s;
  unwarp(surface.warps, x, y);
}

// The texel below and to the left of a place, which wraps sideways.
HWY_INLINE Ints texel_at(const Texture::Level& map, Floats x, Floats y, Floats& right, Floats& up) {
  const auto width = static_cast<float>(map.width);
  const auto height = static_cast<float>(map.height);
  x = hn::Sub(x, all(0.5F / width));
  const Ints column = cell_of(hn::Mul(hn::Sub(x, hn::Floor(x)), all(width)), map.width, right);
  const Ints row =
      cell_of(clamp(polynomial(y, -0.5F, height), all(0), all(height - 1)), map.height, up);
  return hn::Add(hn::Mul(row, hn::Set(IntTag(), map.pitch())), column);
}

template <int First, int Bits>
HWY_INLINE Floats field(Ints texel) {
  return hn::ConvertTo(Tag(),
                       hn::And(hn::ShiftRight<First>(texel), hn::Set(IntTag(), (1 << Bits) - 1)));
}

HWY_INLINE Floats grey_at(const Texture::Level& map, Floats x, Floats y) {
  Floats right, up;
  const Ints texel = texel_at(map, x, y, right, up);
  const Ints below = hn::GatherIndex(IntTag(), map.texels, texel);
  const Ints above = hn::GatherIndex(IntTag(), map.texels + map.pitch(), texel);
  return hn::Mul(mix(mix(field<0, 16>(below), field<16, 16>(below), right),
                     mix(field<0, 16>(above), field<16, 16>(above), right), up),
                 all(1.0F / 65535));
}

// How much of the radius the folds take away.
HWY_INLINE Floats folded(const Surface& surface, Floats s, Floats own_angle) {
  constexpr float all_round = 0.35F;  // the rest of a fold's depth is on the inside of the bend
  const Mask at_start = hn::Lt(s, all(0.5F));
  const auto nearer = [&](float start, float end)
                          HWY_ATTR { return hn::IfThenElse(at_start, all(start), all(end)); };
  const auto& [start, end] = surface.creases;
  Floats cos, sin;
  resolve(all(1 - all_round), own_angle, cos, sin);
  const Floats depth =
      hn::MulAdd(cos, nearer(start.inward.x, end.inward.x),
                 hn::MulAdd(sin, nearer(start.inward.y, end.inward.y),
                            nearer(all_round * start.depth, all_round * end.depth)));

  const Floats from_joint = hn::Min(s, hn::Sub(all(1), s));
  const Floats far = hn::Mul(from_joint, all(1 / surface.folds_reach));
  resolve(all(0.5F), hn::Mul(from_joint, all(two_pi / surface.fold_length)), cos, sin);
  return hn::Mul(hn::Mul(hn::Max(depth, all(0)), hn::Sub(all(0.5F), cos)),
                 hn::Max(hn::NegMulAdd(far, far, all(1)), all(0)));
}

// The skin's distance from the bone, as a fraction of the profile's. If it is shaped, never over 1.
// `x` and `y` are that place in its picture, if it has one.
HWY_INLINE Floats thickness(const Surface& surface, Floats s, Floats own_angle, Floats x,
                            Floats y) {
  Floats share = all(1);
  if (surface.relief > 0)
    share = polynomial(grey_at(surface.thickness, x, y), surface.at_black, surface.by_grey);
  if (surface.is_creased()) share = hn::NegMulAdd(share, folded(surface, s, own_angle), share);
  return share;
}

HWY_INLINE Floats thickness(const Surface& surface, Floats s, Floats own_angle) {
  Floats x = all(0), y = x;
  if (surface.relief > 0) place_in_picture(surface, s, own_angle, x, y);
  return thickness(surface, s, own_angle, x, y);
}

HWY_INLINE Floats turn_at(const Surface& surface, Floats s) {
  return polynomial(s, surface.turn, surface.wring);
}

// The cosine and sine of that.
HWY_INLINE void resolve_turn(const Solid& solid, Floats s, Floats& cos, Floats& sin) {
  if (solid.surface->wring != 0) return resolve(all(1), turn_at(*solid.surface, s), cos, sin);
  cos = all(solid.own_u.x);
  sin = all(solid.own_u.y);
}

// From a cross-section's axes to view space: a point if `IsPoint`, and else a direction. A point is
// on the cross-section, so `on_d` is then its place along the bone.
template <bool IsPoint>
HWY_INLINE void from_rib(const Solid& solid, Floats s, Floats on_u, Floats on_d, Floats on_v,
                         Floats& x, Floats& y, Floats& z) {
  const std::span<const Rib> ribs = solid.surface->ribs;
  if (ribs.empty()) {
    if constexpr (IsPoint) return to_view(solid, on_d, on_u, on_v, x, y, z);
    x = dot(on_u, on_d, on_v, {solid.u.x, solid.d.x, solid.v.x});
    y = dot(on_u, on_d, on_v, {solid.u.y, solid.d.y, solid.v.y});
    z = dot(on_u, on_d, on_v, {solid.u.z, solid.d.z, solid.v.z});
    return;
  }
  const auto cells = static_cast<int>(ribs.size()) - 1;
  Floats share;
  const Ints offset = hn::Mul(cell_of(hn::Mul(s, all(static_cast<float>(cells))), cells, share),
                              hn::Set(IntTag(), sizeof(Rib)));
  const auto part = [&](int i) HWY_ATTR {
    const auto of = [&](glm::vec3 Rib::* member) HWY_ATTR {
      return mix(hn::GatherOffset(Tag(), &(ribs[0].*member)[i], offset),
                 hn::GatherOffset(Tag(), &(ribs[1].*member)[i], offset), share);
    };
    const Floats on_axis = IsPoint ? of(&Rib::centre) : hn::Mul(on_d, of(&Rib::d));
    return hn::MulAdd(on_v, of(&Rib::v), hn::MulAdd(on_u, of(&Rib::u), on_axis));
  };
  x = part(0);
  y = part(1);
  z = part(2);
}

// Where a shaped solid's point lies in its cross-section.
HWY_INLINE void place_on_rib(const Solid& solid, Floats s, Floats radius, Floats angle,
                             Floats& on_u, Floats& on_v) {
  const Surface& surface = *solid.surface;
  on_u = radius;
  on_v = angle;
  if (!surface.is_sheet) {
    const Floats own_angle = hn::Sub(angle, turn_at(surface, s));
    resolve(hn::Mul(radius, thickness(surface, s, own_angle)), own_angle, on_u, on_v);
  }
  on_u = hn::Mul(on_u, all(surface.wide));
  on_v = hn::Mul(on_v, all(surface.deep));
  Floats cos, sin;
  resolve_turn(solid, s, cos, sin);
  rotate(cos, sin, on_u, on_v);
}

// Solid::point, for one that is shaped.
HWY_INLINE void shaped_point(const Solid& solid, Floats along, Floats radius, Floats angle,
                             Floats& x, Floats& y, Floats& z) {
  const Floats s = hn::Mul(along, all(solid.surface->per_length));
  Floats on_u, on_v;
  place_on_rib(solid, s, radius, angle, on_u, on_v);
  from_rib<true>(solid, s, on_u, along, on_v, x, y, z);
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
