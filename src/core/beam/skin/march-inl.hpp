// Ray marching through shaped solids. There is no closed form, so a ray is clipped to a cylinder
// round each cell of the bone, and sampled at steps. Like simd-inl.hpp, it has a toggling guard.
#if defined(ANIMAC_BEAM_MARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_MARCH_INL
#undef ANIMAC_BEAM_MARCH_INL
#else
#define ANIMAC_BEAM_MARCH_INL
#endif

#include "core/beam/skin/cell.hpp"
#include "core/beam/skin/rough_points-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

// Points in view space.
struct Points {
  Floats x, y, z;
};

// Here `n` counts vectors of probes.
HWY_INLINE Points load_points(const Probes& probes, std::size_t n) {
  const std::size_t i = n * lane_count;
  return {load(&probes.x[i]), load(&probes.y[i]), load(&probes.z[i])};
}

HWY_INLINE void store_points(const Points& points, Probes& probes, std::size_t n) {
  store(points.x, &probes.x[n * lane_count]);
  store(points.y, &probes.y[n * lane_count]);
  store(points.z, &probes.z[n * lane_count]);
}

// Part of a profile, times a radius. Among a few of its lines, choosing is quicker than gathering.
class ProfilePart {
 public:
  HWY_INLINE ProfilePart(const Surface& surface, float from_s, float to_s) : surface_(surface) {
    const int last = static_cast<int>(surface.profile.size()) - 2;
    const auto lines = static_cast<float>(last + 1);
    const auto line_at = [&](float s) {
      return std::min(static_cast<int>(saturate(s) * lines), last);
    };
    const int first = line_at(from_s);
    is_short_ = line_at(to_s) - first < most;
    for (int i = 0; i < most; ++i) {
      const int line = std::min(first + i, last);
      const float* const ends = surface.profile.data() + line;
      starts_[i] = static_cast<float>(line) / lines;
      slopes_[i] = surface.r * (ends[1] - ends[0]) * lines;
      bases_[i] = surface.r * ends[0] - slopes_[i] * starts_[i];
    }
  }

  HWY_INLINE Floats at(Floats s) const {
    if (!is_short_) return surface_.r * look_up(surface_.profile, s);
    Floats radius = polynomial(s, bases_[0], slopes_[0]);
    for (int i = 1; i < most; ++i)
      radius = select(s < starts_[i], radius, polynomial(s, bases_[i], slopes_[i]));
    return radius;
  }

 private:
  static constexpr int most = 4;

  const Surface& surface_;
  bool is_short_;
  std::array<float, most> starts_, bases_, slopes_;
};

// Keeps the part of each ray where `at_0 + t·rate` is positive.
HWY_INLINE void keep_positive(Floats at_0, Floats rate, Floats& enter, Floats& leave) {
  const Floats gap = at_0 / Max(Abs(rate), all(1e-9F));
  enter = select(rate > 0, Max(enter, -gap), enter);
  leave = select(rate > 0, leave, Min(leave, gap));
}

// Hides the probes whose rays go more than a margin under one solid's skin.
class Marcher {
 public:
  Marcher(Probes& probes, const Solid& solid, float margin, const Lens& lens)
      : probes_(probes),
        solid_(solid),
        surface_(*solid.surface),
        lens_(lens),
        margin_(margin),
        least_thickness_(surface_.least_thickness()),
        rough_(probes, surface_) {}

  // Casts these lanes of vector `n`, by the time that `finish` returns.
  HWY_INLINE void cast(std::size_t n, Mask wanted) {
    if (surface_.ribs.empty()) return march(Cell::whole(solid_), n, wanted);
    const auto [x, y, z] = load_points(probes_, n);
    const Floats scale = magnification(lens_, z);
    spots_[count_] = {hn::MulAdd(x, scale, all(lens_.pan.x)),
                      hn::MulAdd(y, scale, all(lens_.pan.y)), select(wanted, z, all(INFINITY))};
    vectors_[count_] = n;
    if (++count_ == spots_.size()) cast_at_bend();
  }

  HWY_INLINE void finish() {
    if (count_ > 0) cast_at_bend();
    if (surface_.is_rough()) rough_.settle();
  }

 private:
  static constexpr int most_steps = 12;  // each way from the middle
  static_assert(2 * most_steps + 1 <= RoughPoints::spare_vectors);

  // Something that changes steadily along each ray.
  struct Linear {
    Floats at_0, rate;

    HWY_INLINE Floats at(Floats t) const { return hn::MulAdd(t, rate, at_0); }
  };

  HWY_INLINE Linear measure(const Points& points, const Rib& rib, const glm::vec3& axis,
                            float origin = 0) const {
    const Floats place = dot(points.x, points.y, points.z, axis);
    return {place - (glm::dot(rib.centre, axis) + origin),
            polynomial(place, axis.z, -lens_.convergence)};
  }

  // Whether rays start in a cell's cylinder, or come to it.
  HWY_INLINE Mask may_enter(const Cell& cell, const Points& points) const {
    const Linear u = measure(points, cell.from, cell.from.u, cell.axis.x);
    const Linear v = measure(points, cell.from, cell.from.v, cell.axis.y);
    const Floats outside = hn::MulAdd(u.at_0, u.at_0, v.at_0 * v.at_0) - cell.radius * cell.radius;
    const Floats closing = Min(hn::MulAdd(u.at_0, u.rate, v.at_0 * v.rate), all(0));
    return outside * hn::MulAdd(u.rate, u.rate, hn::MulAdd(v.rate, v.rate, all(1e-12F))) <
           closing * closing;
  }

  // Keeps the bits of the waiting vectors in which any lane passes a test. The loop does not branch
  // on its results, so iterations overlap.
  template <class Test>
  static HWY_INLINE std::uint64_t those_that(std::uint64_t some, Test test) {
    std::uint64_t passed = 0;
    for (; some != 0; some &= some - 1) {
      const int i = std::countr_zero(some);
      passed |= std::uint64_t{any(test(i))} << i;
    }
    return passed;
  }

  // On the screen, a spot is behind few of a bent bone's boxes, and between few of their ribs.
  HWY_NOINLINE void cast_at_bend() {
    const std::uint64_t every = ~std::uint64_t{0} >> (64 - std::exchange(count_, 0));
    for (std::size_t nth = 0; nth < surface_.boxes.size(); ++nth) {
      const Box box = surface_.boxes[nth];
      const std::uint64_t in_box = those_that(every, [&](int i) HWY_ATTR {
        return behind(box, spots_[i].x, spots_[i].y, spots_[i].z);
      });
      probes_.yield.after(100);
      for (std::size_t k = 0; in_box != 0 && k < Surface::cells_in_box; ++k)
        cast_at_cell(nth * Surface::cells_in_box + k, in_box);
    }
  }

  HWY_INLINE void cast_at_cell(std::size_t index, std::uint64_t some) {
    const CellStrip strip(solid_, index, lens_);
    const auto is_in_strip = [&](int i) HWY_ATTR {
      const auto is_inside = [&](const glm::vec3& side) HWY_ATTR {
        return hn::MulAdd(spots_[i].y, all(side.y), polynomial(spots_[i].x, side.z, side.x)) > 0;
      };
      return is_inside(strip.sides[0]) & is_inside(strip.sides[1]) & (spots_[i].z < strip.front);
    };
    some = those_that(some, is_in_strip);
    probes_.yield.after(60 + 5 * static_cast<std::size_t>(std::popcount(some)));
    if (some == 0) return;

    const Cell cell = Cell::of_bend(solid_, index, margin_);
    const auto may_meet = [&](int i) HWY_ATTR {
      return is_in_strip(i) & may_enter(cell, load_points(probes_, vectors_[i]));
    };
    for (some = those_that(some, may_meet); some != 0; some &= some - 1) {
      const int i = std::countr_zero(some);
      const Mask wanted = mask_of(probes_.lanes_seen[vectors_[i]]) & may_meet(i);
      if (any(wanted)) march(cell, vectors_[i], wanted);
    }
  }

  HWY_NOINLINE void march(const Cell& cell, std::size_t n, Mask wanted) {
    probes_.yield.after(20);
    const Points points = load_points(probes_, n);
    const Linear u = measure(points, cell.from, cell.from.u),
                 v = measure(points, cell.from, cell.from.v);
    const Linear off_u{u.at_0 - cell.axis.x, u.rate}, off_v{v.at_0 - cell.axis.y, v.rate};
    const Floats per_speed =
        1 / hn::MulAdd(u.rate, u.rate, hn::MulAdd(v.rate, v.rate, all(1e-12F)));
    const Floats nearest = -hn::MulAdd(off_u.at_0, u.rate, off_v.at_0 * v.rate) * per_speed;
    const Floats miss_u = off_u.at(nearest), miss_v = off_v.at(nearest);
    const Floats room = cell.radius * cell.radius - hn::MulAdd(miss_u, miss_u, miss_v * miss_v);
    const Floats half_chord = Sqrt(Max(room, all(0)) * per_speed);
    Floats enter = Max(nearest - half_chord, all(ray_lift));
    Floats leave = Min(nearest + half_chord, all(ray_length(lens_)));

    const Linear past = measure(points, cell.from, cell.from.d),
                 short_of = measure(points, cell.to, -cell.to.d);
    keep_positive(past.at_0, past.rate, enter, leave);
    keep_positive(short_of.at_0, short_of.rate, enter, leave);
    wanted = wanted & (enter < leave);
    if (!any(wanted)) return;

    const Linear to_u = measure(points, cell.to, cell.to.u),
                 to_v = measure(points, cell.to, cell.to.v);
    const auto own_points = [&](Floats t) HWY_ATTR {
      const Floats share = past.at(t) / Max(past.at(t) + short_of.at(t), all(1e-9F));
      const Floats s = polynomial(share, cell.first_s, cell.span_s);
      Floats on_u = mix(u.at(t), to_u.at(t), share), on_v = mix(v.at(t), to_v.at(t), share);
      Floats cos, sin;
      resolve_turn(solid_, s, cos, sin);
      rotate(cos, -sin, on_u, on_v);
      return OwnPoints{s, 1 / surface_.wide * on_u, 1 / surface_.deep * on_v};
    };
    const OwnPoints first = own_points(enter), last = own_points(leave);
    const ProfilePart profile(surface_, least_of(select(wanted, Min(first.s, last.s), all(1))),
                              most_of(select(wanted, Max(first.s, last.s), all(0))));
    if (surface_.ribs.empty() && surface_.wring == 0) {
      take_steps(n, wanted, leave - enter, profile, [&](Floats share) HWY_ATTR {
        return OwnPoints{mix(first.s, last.s, share), mix(first.on_u, last.on_u, share),
                         mix(first.on_v, last.on_v, share)};
      });
    } else {
      take_steps(n, wanted, leave - enter, profile,
                 [&](Floats share) HWY_ATTR { return own_points(mix(enter, leave, share)); });
    }
  }

  // Each ray has its own steps, so its result does not depend on the other lanes. They go from the
  // middle outward, since a ray that meets the solid at all most likely does so there.
  template <class PointsAt>
  HWY_INLINE void take_steps(std::size_t n, Mask wanted, Floats length, const ProfilePart& profile,
                             PointsAt points_at) {
    const bool is_rough = surface_.is_rough();
    const Floats numbers = counting_from(static_cast<float>(static_cast<int>(n * lane_count)));
    const Floats step = Max(surface_.grain / length, all(0.4999F / most_steps));
    const Floats margin = all(margin_), least_thickness = all(least_thickness_);
    Mask met = hn::FirstN(Tag(), 0);
    const auto look_at = [&](Floats share) HWY_ATTR {
      const OwnPoints points = points_at(share);
      const Floats away =
          Sqrt(hn::MulAdd(points.on_u, points.on_u, points.on_v * points.on_v)) + margin;
      const Floats radius = profile.at(points.s);
      if (is_rough) rough_.add(wanted & (away < radius), points, away / radius, numbers);
      met = met | (wanted & (away < least_thickness * radius));
    };

    rough_.make_room();
    look_at(all(0.5F));
    std::size_t taken = 0;
    for (Floats aside = step; taken < most_steps; ++taken, aside = aside + step) {
      wanted = hn::AndNot(met, wanted & (aside < 0.5F));
      if (!any(wanted)) break;
      look_at(aside + 0.5F);
      look_at(0.5F - aside);
    }
    probes_.lanes_seen[n] &= ~bits_of(met);
    probes_.yield.after(80 + 25 * taken);
  }

  Probes& probes_;
  const Solid& solid_;
  const Surface& surface_;
  Lens lens_;
  float margin_, least_thickness_;
  std::size_t count_ = 0;
  std::array<std::size_t, 64> vectors_;  // that wait to be cast at a bent bone
  std::array<Points, 64> spots_;         // of those on the screen, with their depths
  RoughPoints rough_;
};

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
