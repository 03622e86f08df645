#include "core/beam/tour/pair_tree.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/tour/pair_tree.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/tour/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::tour::HWY_NAMESPACE {

void join_lanes(PairTree::Columns& tree, std::span<const float> bounds, Index item) {
  const Floats joining = all(static_cast<float>(static_cast<int>(item)));
  for (Index i = 0; i < bounds.size(); i += width()) {
    const Floats outside =
        hn::IfThenZeroElse(hn::Eq(counting_from(i), joining), load(&tree.outside[i]));
    const Floats bound = load(bounds.data() + i);
    const Floats least = load(&tree.least[i]);
    store(outside, &tree.outside[i]);
    store(Max(Min(bound, least), Sub(all(endless), outside)), &tree.least[i]);
    store(hn::IfThenElse(Lt(bound, least), joining, load(&tree.nearest[i])), &tree.nearest[i]);
  }
}

void cheapest_pair_lanes(const PairTree::Columns& tree, Index items, PairTree::Pair& pair) {
  const Least next = least_of(0, items, [&](Index i) HWY_ATTR { return load(&tree.least[i]); });
  pair = {static_cast<Index>(tree.nearest[next.index]), next.index, next.cost};
}

void renew_lanes(PairTree::Columns& tree, std::span<const float> bounds, Index item) {
  const Least nearest = least_of(0, static_cast<Index>(bounds.size()), [&](Index i) HWY_ATTR {
    return Max(load(bounds.data() + i), load(&tree.outside[i]));
  });
  tree.least[item] = nearest.cost;
  tree.nearest[item] = static_cast<float>(nearest.index);
}

}  // namespace animac::tour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac::tour {

HWY_EXPORT(join_lanes);
HWY_EXPORT(cheapest_pair_lanes);
HWY_EXPORT(renew_lanes);

PairTree::PairTree(std::size_t max_items) : bounds_(max_items * max_items + 8) {
  for (auto* column : {&columns_.least, &columns_.nearest, &columns_.outside})
    column->resize(max_items + 8);
}

void PairTree::start(Index items) noexcept {
  items_ = items;
  joined_ = 0;
  std::fill_n(&bounds_[std::size_t{items} * items], 8, endless);
  std::fill_n(columns_.least.begin(), items, endless);
  std::fill_n(columns_.nearest.begin(), items, 0.0F);
  std::fill_n(columns_.outside.begin(), items, endless);
}

void PairTree::join(Index item) noexcept {
  ++joined_;
  HWY_DYNAMIC_DISPATCH(join_lanes)(columns_, bounds_from(item), item);
}

PairTree::Pair PairTree::cheapest() const noexcept {
  Pair pair{};
  HWY_DYNAMIC_DISPATCH(cheapest_pair_lanes)(columns_, items_, pair);
  return pair;
}

void PairTree::raise(const Pair& pair) noexcept {
  bounds_from(pair.outside)[pair.inside] = pair.bound;
  renew(pair.outside);
}

void PairTree::renew(Index item) noexcept {
  HWY_DYNAMIC_DISPATCH(renew_lanes)(columns_, bounds_from(item), item);
}

}  // namespace animac::tour
#endif
