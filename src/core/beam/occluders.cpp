#include "core/beam/occluders.hpp"

#include <bit>

#include "core/beam/fixed_lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/occluders.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/arithmetic-inl.hpp"

// Each test cuts a cylinder with a shadow's planes. The first has a lane for each other bone, and
// the second, for those that are left, a lane for each plane.
HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

constexpr float endless = 1e9F;

struct Vectors {
  Floats x, y, z;
};

struct Planes {
  Vectors outward;
  Floats offset;
};

struct Cylinders {
  Vectors start, d;
  Floats radius;
};

struct Extents {
  Floats from, to;
};

HWY_INLINE Vectors in_all_lanes(const glm::vec3& a) { return {all(a.x), all(a.y), all(a.z)}; }

HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return hn::MulAdd(a.z, b.z, hn::MulAdd(a.y, b.y, a.x * b.x));
}

// A ring's innermost point is linear in its place on the axis, so each plane cuts the axis once.
HWY_INLINE void cut(Extents& part, const Cylinders& cylinders, const Planes& planes) {
  const Floats rise = dot(planes.outward, cylinders.d);
  const Floats per_rise = 1 / hn::CopySign(Abs(rise) + 1e-12F, rise);
  const Floats across = Sqrt(Abs(hn::NegMulAdd(rise, rise, dot(planes.outward, planes.outward))));
  const Floats room =
      1e-3F * cylinders.radius - (dot(planes.outward, cylinders.start) + planes.offset);
  const Floats place = hn::MulAdd(across, cylinders.radius * per_rise, room * per_rise);
  const Floats open = hn::CopySign(all(endless), -rise);
  part.from = Max(part.from, Min(open, place));
  part.to = Min(part.to, Max(open, place));
}

// The part of a bone whose skin may be in a shadow.
HWY_INLINE Extent part_in(const ShadowVolume& shadow, const Solid& solid) {
  if (solid.shaped) return {0, solid.length};
  const Cylinders cylinder{in_all_lanes(solid.start), in_all_lanes(solid.d), all(solid.widest)};
  Extents part{all(-ShadowVolume::leeway), all(solid.length + ShadowVolume::leeway)};
  for (std::size_t i = 0; i < ShadowVolume::sides; i += lane_count) {
    cut(part, cylinder,
        {{load(&shadow.x[i]), load(&shadow.y[i]), load(&shadow.z[i])}, load(&shadow.w[i])});
  }
  return {most_of(part.from), least_of(part.to)};
}

// Some candidates, in columns. A set of them has a bit for each.
class Batch {
 public:
  static constexpr std::size_t most = 64;

  HWY_INLINE Batch(std::span<const std::uint32_t> bones, std::span<const Solid> solids,
                   const Solid& hidden)
      : count_(bones.size()) {
    const std::size_t last_vector = (count_ - 1) / lane_count * lane_count;
    for (Column* column :
         {&start_[0], &start_[1], &start_[2], &d_[0], &d_[1], &d_[2], &radius_, &length_, &scale_})
      store(all(0), &(*column)[last_vector]);
    for (std::size_t i = count_; i-- > 0;) {
      const Solid& solid = solids[bones[i]];
      for (int axis = 0; axis < 3; ++axis) {
        start_[axis][i] = solid.start[axis];
        d_[axis][i] = solid.d[axis];
      }
      radius_[i] = solid.widest;
      length_[i] = solid.length;
      scale_[i] = solid.scale;
      shaped_ = 2 * shaped_ + static_cast<std::uint64_t>(solid.shaped);
      itself_ = 2 * itself_ + static_cast<std::uint64_t>(&solid == &hidden);
    }
  }

  HWY_INLINE std::uint64_t members(bool with_itself) const {
    return ~std::uint64_t{0} >> (most - count_) & ~(with_itself ? 0 : itself_);
  }

  // Lowers `least` to the radius on the screen of any in a set.
  HWY_INLINE void find_thinnest(std::uint64_t set, Floats& least) const {
    for (std::size_t i = 0; i < count_; i += lane_count) {
      const Floats radius = load(&radius_[i]) * load(&scale_[i]);
      least = select(mask_of(static_cast<unsigned>(set >> i)), Min(least, radius), least);
    }
  }

  // Those that may be in line with a shadow, before or behind what casts it.
  HWY_INLINE std::uint64_t in_line(const ShadowVolume& shadow) {
    const std::uint64_t uncut = shaped_ | itself_;
    std::uint64_t found = uncut;
    for (std::size_t i = 0; i < count_; i += lane_count) {
      const Cylinders cylinders{load_at(start_, i), load_at(d_, i), load(&radius_[i])};
      const Floats length = load(&length_[i]);
      Extents part{all(0), length};
      for (std::size_t side = 0; side < ShadowVolume::sides_through_eye; ++side) {
        cut(part, cylinders,
            {in_all_lanes({shadow.x[side], shadow.y[side], shadow.z[side]}), all(shadow.w[side])});
      }
      found |= std::uint64_t{bits_of(part.from <= part.to)} << i;
      const Floats per_length = hn::IfThenZeroElse(mask_of(static_cast<unsigned>(uncut >> i)),
                                                   1 / Max(length, all(1e-12F)));
      store(part.from * per_length, &before_[i]);
      store((length - part.to) * per_length, &after_[i]);
    }
    return found;
  }

  // Which cones of one of those are in line. They are all equally long.
  HWY_INLINE std::span<const Cone> trimmed(std::size_t i, std::span<const Cone> cones) const {
    const auto count = static_cast<int>(cones.size());
    const int first = std::min(static_cast<int>(before_[i] * static_cast<float>(count)), count - 1);
    const int end = count - static_cast<int>(after_[i] * static_cast<float>(count));
    return {cones.data() + first, cones.data() + std::max(end, first + 1)};
  }

 private:
  using Column = std::array<float, most>;

  static HWY_INLINE Vectors load_at(const std::array<Column, 3>& columns, std::size_t i) {
    return {load(&columns[0][i]), load(&columns[1][i]), load(&columns[2][i])};
  }

  std::size_t count_;
  std::uint64_t shaped_ = 0, itself_ = 0;
  std::array<Column, 3> start_, d_;
  Column radius_, length_, scale_;
  Column before_, after_;  // the shares of its length that are out of line
};

}  // namespace

// Candidates fail in no order, so nothing branches on a test.
Choice choose_occluders_lanes(const Solid& solid, const ShadowVolume& shadow,
                              const Candidates& candidates, Occluder* room) {
  std::size_t count = 0;
  Floats thinnest = all(endless);
  for (std::span<const std::uint32_t> left = candidates.bones; !left.empty();) {
    const std::span<const std::uint32_t> bones = left.first(std::min(left.size(), Batch::most));
    left = left.subspan(bones.size());
    Batch batch(bones, candidates.solids, solid);
    const std::uint64_t members = batch.members(candidates.own_shadow != nullptr);
    batch.find_thinnest(members, thinnest);
    for (std::uint64_t found = batch.in_line(shadow) & members; found != 0; found &= found - 1) {
      const auto i = static_cast<std::size_t>(std::countr_zero(found));
      const Solid& other = candidates.solids[bones[i]];
      const bool is_own = &other == &solid && candidates.own_shadow != nullptr;
      const ShadowVolume& cast = is_own ? *candidates.own_shadow : candidates.shadows[bones[i]];
      const Extent extent = part_in(cast, solid);
      Occluder& occluder = room[count];
      occluder.solid = &other;
      occluder.shadow = &cast;
      occluder.extent = extent;
      occluder.cones = batch.trimmed(i, other.cones);
      count += extent.empty() ? 0 : 1;
    }
  }
  return {count, least_of(thinnest)};
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(choose_occluders_lanes);

Choice choose_occluders(const Solid& solid, const ShadowVolume& shadow,
                        const Candidates& candidates, std::span<Occluder> room) noexcept {
  return HWY_DYNAMIC_DISPATCH(choose_occluders_lanes)(solid, shadow, candidates, room.data());
}

}  // namespace animac
#endif
