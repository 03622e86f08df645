#include "core/beam/mesh/triangle_grid.hpp"

#include <bit>

#include "core/beam/mesh/line_point.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/mesh/triangle_grid.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/mesh/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

using Occluders = TriangleGrid::Occluders;
using Query = TriangleGrid::Query;

template <class AnyTag>
HWY_INLINE std::uint64_t bits_of(AnyTag tag, hn::Mask<AnyTag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  return bytes[0];
}

// Calls `visit(start, end)` with four linear functions, at the query's two ends: how far it is
// inside each side of a triangle, and under its plane.
template <class Visit>
HWY_INLINE void each_test(const Occluders& pack, std::size_t lane, const Query& query,
                          Visit visit) {
  const auto test = [&](std::size_t corner, Floats per_x, Floats per_y, Floats at_start,
                        Floats at_end) HWY_ATTR {
    const Floats x = load(&pack.x[corner][lane]), y = load(&pack.y[corner][lane]);
    const auto at = [&](const glm::vec3& point, Floats rest) HWY_ATTR {
      return hn::MulAdd(per_x, hn::Sub(x, all(point.x)),
                        hn::MulAdd(per_y, hn::Sub(y, all(point.y)), rest));
    };
    visit(at(query.from, at_start), at(query.to, at_end));
  };
  const auto side = [&](std::size_t from, std::size_t to) HWY_ATTR {
    // A line that runs exactly behind an edge must be inside one of its triangles.
    const Floats overlap = all(1e-9F);
    test(from, hn::Sub(load(&pack.y[to][lane]), load(&pack.y[from][lane])),
         hn::Sub(load(&pack.x[from][lane]), load(&pack.x[to][lane])), overlap, overlap);
  };
  const auto under = [&](const glm::vec3& point) HWY_ATTR {
    return hn::MulSub(load(&pack.normal[2][lane]), hn::Sub(load(&pack.z[lane]), all(point.z)),
                      all(query.slack));
  };
  side(0, 1);
  side(1, 2);
  side(2, 0);
  test(0, load(&pack.normal[0][lane]), load(&pack.normal[1][lane]), under(query.from),
       under(query.to));
}

HWY_INLINE Mask may_hide(const Occluders& pack, std::size_t lane, const Query& query) {
  Floats least = all(1);
  each_test(pack, lane, query, [&](Floats start, Floats end) HWY_ATTR {
    least = hn::Min(least, hn::Max(start, end));
  });
  return hn::Gt(least, all(0));
}

HWY_NOINLINE void cut_by(const Occluders& pack, std::size_t lane, const Query& query,
                         Intervals& visible) {
  Floats enters = all(0), leaves = all(1);
  each_test(pack, lane, query, [&](Floats start, Floats end) HWY_ATTR {
    const Floats zero_at = hn::Div(start, hn::Sub(start, end));
    enters = hn::IfThenElse(hn::Lt(start, all(0)), hn::Max(enters, zero_at), enters);
    leaves = hn::IfThenElse(hn::Lt(end, all(0)), hn::Min(leaves, zero_at), leaves);
  });
  Pack<float> from, to;
  store(enters, from.data());
  store(leaves, to.data());
  const Mask hides = hn::And(may_hide(pack, lane, query), hn::Lt(enters, leaves));
  for (std::uint64_t left = bits_of(Tag(), hides); left != 0; left &= left - 1)
    visible.cut({from[std::countr_zero(left)], to[std::countr_zero(left)]});
}

}  // namespace

// Projects a pack, and widens `box` to hold the triangles that may hide something.
void project_pack(const TrianglePack& pack, const Pack<float>& closed, float outward,
                  const Lens& lens, Occluders& out, Box& box) {
  for (std::size_t lane = 0; lane < pack_size; lane += hn::Lanes(Tag())) {
    TrianglePack flat;
    for (std::size_t i = 0; i < 3; ++i) {
      const Floats scale = magnification(lens, load(&pack.z[i][lane]));
      store(hn::MulAdd(load(&pack.x[i][lane]), scale, all(lens.pan.x)), &flat.x[i][lane]);
      store(hn::MulAdd(load(&pack.y[i][lane]), scale, all(lens.pan.y)), &flat.y[i][lane]);
      store(hn::Mul(load(&pack.z[i][lane]), scale), &flat.z[i][lane]);
    }
    Floats x, y, z;
    area_of(flat, lane, x, y, z);
    const Mask counts =
        hn::And(hn::Gt(hn::Abs(z), all(1e-14F)),
                hn::Ge(hn::Mul(hn::Mul(z, all(outward)), load(&closed[lane])), all(0)));
    const Floats scale = hn::CopySign(hn::Div(all(1), hn::Sqrt(dot(x, y, z, x, y, z))), z);
    store(hn::IfThenElseZero(counts, hn::Mul(x, scale)), &out.normal[0][lane]);
    store(hn::IfThenElseZero(counts, hn::Mul(y, scale)), &out.normal[1][lane]);
    store(hn::IfThenElseZero(counts, hn::Mul(z, scale)), &out.normal[2][lane]);

    const Mask is_clockwise = hn::Lt(z, all(0));
    const auto keep = [&](const auto& from, auto& to) HWY_ATTR {
      const Floats second = load(&from[1][lane]), third = load(&from[2][lane]);
      store(load(&from[0][lane]), &to[0][lane]);
      store(hn::IfThenElse(is_clockwise, third, second), &to[1][lane]);
      store(hn::IfThenElse(is_clockwise, second, third), &to[2][lane]);
    };
    keep(flat.x, out.x);
    keep(flat.y, out.y);
    store(load(&flat.z[0][lane]), &out.z[lane]);
    if (hn::AllFalse(Tag(), counts)) continue;

    const auto bound = [&](const auto& axis, float& low, float& high) HWY_ATTR {
      const Floats a = load(&axis[0][lane]), b = load(&axis[1][lane]), c = load(&axis[2][lane]);
      low = least_lane(
          hn::IfThenElse(counts, hn::Min(hn::Min(a, b), hn::Min(c, all(low))), all(low)));
      high = greatest_lane(
          hn::IfThenElse(counts, hn::Max(hn::Max(a, b), hn::Max(c, all(high))), all(high)));
    };
    bound(flat.x, box.low.x, box.high.x);
    bound(flat.y, box.low.y, box.high.y);
    bound(flat.z, box.low.z, box.high.z);
  }
}

// Cuts by the packs that are in all of the query's sets, among up to 64 of their words. Returns how
// many that was.
std::size_t cut_by_packs(const Query& query, std::size_t first_word, std::size_t words,
                         const Occluders* packs, const std::uint32_t* bones, Intervals& visible,
                         PacedYield& paced) {
  const hn::CappedTag<std::uint64_t, 4> tag;
  std::array<std::uint64_t, 64> found;
  std::uint64_t filled = 0;  // a bit for each of those words that has any
  for (std::size_t i = 0; i < words; i += hn::Lanes(tag)) {
    const auto set = [&](std::size_t side)
                         HWY_ATTR { return hn::LoadU(tag, query.sets[side] + first_word + i); };
    const auto in_all = hn::And(hn::And(hn::And(set(0), set(1)), hn::And(set(2), set(3))), set(4));
    hn::StoreU(in_all, tag, &found[i]);
    filled |= bits_of(tag, hn::Not(hn::Eq(in_all, hn::Zero(tag)))) << i;
  }

  std::size_t count = 0;
  for (; filled != 0; ++count) {
    const auto word = static_cast<std::size_t>(std::countr_zero(filled));
    const std::size_t i = 64 * (first_word + word) + std::countr_zero(found[word]);
    found[word] &= found[word] - 1;
    filled ^= std::uint64_t{found[word] == 0} << word;
    paced.after(15);
    if (!(bones[i] == query.filter.bone ? query.filter.own : query.filter.others)) continue;
    for (std::size_t lane = 0; lane < pack_size; lane += hn::Lanes(Tag())) {
      if (hn::AllFalse(Tag(), may_hide(packs[i], lane, query))) continue;
      cut_by(packs[i], lane, query, visible);
      paced.after(60);
      if (visible.empty()) return count + 1;
    }
  }
  return count;
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {
namespace {

constexpr std::size_t grid_lines = 256;  // each way

// Bounds a drawing's time where thousands of triangles overlap. Past it, nothing more is hidden.
constexpr std::int64_t most_pack_tests = 1'000'000;

// A mesh's packs are together, so among many meshes a query can pass over most blocks of this many.
constexpr std::size_t block_words = 16, block_packs = 64 * block_words;

// In whole vectors.
constexpr std::size_t words_for(std::size_t packs) noexcept { return (packs + 255) / 256 * 4; }

constexpr Box no_box() noexcept { return {{1e9F, 1e9F, 1e9F}, {-1e9F, -1e9F, -1e9F}}; }

bool are_apart_on_screen(const Box& a, const Box& b) noexcept {
  return a.low.y > b.high.y || b.low.y > a.high.y || a.low.x > b.high.x || b.low.x > a.high.x;
}

}  // namespace

HWY_EXPORT(project_pack);
HWY_EXPORT(cut_by_packs);

TriangleGrid::TriangleGrid(std::size_t max_packs)
    : packs_(max_packs),
      boxes_(max_packs),
      bones_(max_packs),
      blocks_(max_packs / block_packs + 1),
      sets_(sides * grid_lines * words_for(max_packs)) {}

void TriangleGrid::start(Yield yield) noexcept {
  tests_left_ = most_pack_tests;
  paced_ = PacedYield(yield);
}

void TriangleGrid::clear() noexcept {
  packs_.clear();
  box_ = no_box();
}

void TriangleGrid::add(const TrianglePack& pack, const Pack<float>& closed, float outward,
                       const Lens& lens, std::uint32_t bone) noexcept {
  paced_.after(30);
  if (packs_.room() == 0) return;
  bones_[packs_.size()] = bone;
  Box& box = boxes_[packs_.size()] = no_box();
  HWY_DYNAMIC_DISPATCH(project_pack)(pack, closed, outward, lens, packs_.append(), box);
  if (!(box.low.x < 1 && box.low.y < 1 && box.high.x > -1 && box.high.y > -1))
    return packs_.pop_back();
  box_ = around(box_, box);
  const std::size_t last = packs_.size() - 1;
  Box& block = blocks_[last / block_packs];
  block = last % block_packs == 0 ? box : around(block, box);
}

void TriangleGrid::add(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c,
                       std::uint32_t bone) noexcept {
  if (loose_count_ == pack_size || bone != loose_bone_) add_loose();
  const std::array corners{a, b, c};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    loose_.x[i][loose_count_] = corners[i].x;
    loose_.y[i][loose_count_] = corners[i].y;
    loose_.z[i][loose_count_] = corners[i].z;
  }
  ++loose_count_;
  loose_bone_ = bone;
}

void TriangleGrid::add_loose() noexcept {
  if (std::exchange(loose_count_, 0) == 0) return;
  add(loose_, {}, 1, {}, loose_bone_);
  loose_ = {};
}

void TriangleGrid::add_clipped(const std::array<glm::vec3, 3>& corners, const Lens& lens,
                               std::uint32_t bone) noexcept {
  std::array<glm::vec3, 4> kept{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const glm::vec3& from = corners[i];
    const glm::vec3& to = corners[(i + 1) % 3];
    const float here = before_near_plane(from, lens);
    const float there = before_near_plane(to, lens);
    if (here > 0) kept[count++] = to_screen_space(from, lens);
    if ((here > 0) != (there > 0))
      kept[count++] = to_screen_space(glm::mix(from, to, here / (here - there)), lens);
  }
  for (std::size_t i = 2; i < count; ++i) add(kept[0], kept[i - 1], kept[i], bone);
  paced_.after(40);
}

// Where the sets start of the packs that reach up to `high` each way, and down to `low`.
inline std::array<std::size_t, TriangleGrid::sides> TriangleGrid::sets_for(
    const glm::vec3& high, const glm::vec2& low) const noexcept {
  const auto set = [this](std::size_t side, float lines) {
    const auto line = static_cast<int>(std::min(std::max(0.0F, lines), grid_lines - 1.0F));
    return (side * grid_lines + static_cast<std::size_t>(line)) * set_words_;
  };
  const glm::vec3 up = (high - box_.low) * lines_per_unit_;
  const glm::vec2 down = (glm::vec2(box_.high) - low) * glm::vec2(lines_per_unit_);
  return {set(0, up.x), set(1, up.y), set(2, up.z), set(3, down.x), set(4, down.y)};
}

// Each pack joins the set of the last line that it reaches, and each set then joins the one before.
void TriangleGrid::finish() noexcept {
  add_loose();
  if (packs_.empty()) return;
  box_.low = glm::max(box_.low, {-1, -1, -1e9F});
  box_.high = glm::min(box_.high, {1, 1, 1e9F});
  lines_per_unit_ = float{grid_lines} / glm::max(box_.high - box_.low, 1e-6F);
  const std::size_t words = set_words_ = words_for(packs_.size());

  const std::size_t side_words = grid_lines * words;
  for (std::size_t first = 0; first < sides * side_words; first += grid_lines) {
    std::fill_n(&sets_[first], grid_lines, 0);
    paced_.after(50);
  }
  for (std::size_t i = 0; i < packs_.size(); ++i) {
    for (const std::size_t set : sets_for(boxes_[i].high, boxes_[i].low))
      sets_[set + i / 64] |= std::uint64_t{1} << i % 64;
    paced_.after(15);
  }
  for (std::size_t side = 0; side < sides; ++side) {
    for (std::size_t line = grid_lines - 1; line-- > 0;) {
      std::uint64_t* const set = &sets_[side * side_words + line * words];
      for (std::size_t i = 0; i < words; ++i) set[i] |= set[words + i];
      paced_.after(words / 2);
    }
  }
}

bool TriangleGrid::may_hide(const Box& box, const Lens& lens) const noexcept {
  return box.low.x < box_.high.x && box.low.y < box_.high.y && box.high.x > box_.low.x &&
         box.high.y > box_.low.y && box.low.z * lens.magnification(box.low.z) < box_.high.z;
}

bool TriangleGrid::hides(const glm::vec3& point, float slack, Filter filter) noexcept {
  Intervals visible(0);
  cut_hidden(point, point, slack, filter, visible);
  return visible.empty();
}

void TriangleGrid::cut_hidden(const glm::vec3& from, const glm::vec3& to, float slack,
                              Filter filter, Intervals& visible) noexcept {
  const Box box{glm::min(from, to) + glm::vec3(0, 0, slack), glm::max(from, to)};
  if (tests_left_ < 0 || !may_hide(box, {})) return;
  Query query{from, to, slack, filter};
  std::ranges::transform(sets_for(box.low, box.high), query.sets.begin(),
                         [this](std::size_t set) { return &sets_[set]; });
  std::size_t first = 0, end = set_words_;
  if (end > 2 * block_words) {
    const auto is_apart = [&](std::size_t word) {
      return are_apart_on_screen(blocks_[word / block_words], box);
    };
    while (first < end && is_apart(first)) first += block_words;
    while (first < end && is_apart(end - 1)) end = (end - 1) / block_words * block_words;
  }
  for (; first < end && !visible.empty(); first += 64) {
    const std::size_t words = std::min<std::size_t>(end - first, 64);
    tests_left_ -= static_cast<std::int64_t>(HWY_DYNAMIC_DISPATCH(cut_by_packs)(
        query, first, words, packs_.begin(), bones_.data(), visible, paced_));
    paced_.after(30 + words);
  }
}

}  // namespace animac
#endif
