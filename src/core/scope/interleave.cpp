#include "core/scope/interleave.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/scope/interleave.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;

template <bool MayBeSilent>
HWY_INLINE hn::Vec<Tag> load_safe(const float* source, std::size_t i) {
  const Tag tag;
  if (MayBeSilent && source == nullptr) return hn::Zero(tag);
  const auto v = hn::LoadU(tag, source + i);
  return hn::IfThenElseZero(hn::Eq(v, v), hn::Min(hn::Max(v, hn::Set(tag, -1)), hn::Set(tag, 1)));
}

// Two to four channels, and at least one whole vector.
template <std::size_t Channels, bool MayBeSilent = false>
HWY_INLINE void interleave_channels(const float* const* sources, std::size_t size, float* out) {
  if constexpr (!MayBeSilent) {
    if (std::find(sources, sources + Channels, nullptr) != sources + Channels)
      return interleave_channels<Channels, true>(sources, size, out);
  }
  const Tag tag;
  const float* a = sources[0];
  const float* b = sources[1];
  const float* c = sources[std::min<std::size_t>(2, Channels - 1)];
  const float* d = sources[Channels - 1];
  const auto put = [&](std::size_t i) HWY_ATTR {
    const auto of = [i](const float* source) HWY_ATTR { return load_safe<MayBeSilent>(source, i); };
    float* to = out + i * Channels;
    if constexpr (Channels == 2) {
      hn::StoreInterleaved2(of(a), of(b), tag, to);
    } else if constexpr (Channels == 3) {
      hn::StoreInterleaved3(of(a), of(b), of(c), tag, to);
    } else {
      hn::StoreInterleaved4(of(a), of(b), of(c), of(d), tag, to);
    }
  };
  // The last vector steps back to fit, and writes some samples again.
  const std::size_t last = size - hn::Lanes(tag);
  for (std::size_t i = 0; i < last; i += hn::Lanes(tag)) put(i);
  put(last);
}

void interleave_lanes(std::span<const float* const> sources, std::size_t size, float* out) {
  switch (size < hn::Lanes(Tag()) ? 0 : sources.size()) {
    case 2:
      return interleave_channels<2>(sources.data(), size, out);
    case 3:
      return interleave_channels<3>(sources.data(), size, out);
    case 4:
      return interleave_channels<4>(sources.data(), size, out);
    default:
      return interleave_scalar(sources, size, out);
  }
}

}  // namespace
}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(interleave_lanes);

void interleave(std::span<const float* const> sources, std::size_t size, float* out) noexcept {
  HWY_DYNAMIC_DISPATCH(interleave_lanes)(sources, size, out);
}

void interleave_scalar(std::span<const float* const> sources, std::size_t size,
                       float* out) noexcept {
  const std::size_t width = sources.size();
  std::fill_n(out, size * width, 0.0F);  // most channels of a wide device are silent
  for (std::size_t channel = 0; channel < width; ++channel) {
    const float* source = sources[channel];
    if (source == nullptr) continue;
    for (std::size_t i = 0; i < size; ++i) out[i * width + channel] = safe_sample(source[i]);
  }
}

}  // namespace animac
#endif
