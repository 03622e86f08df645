#pragma once

#include <array>
#include <cstddef>

#include "screen/screen_look.hpp"

namespace animac {

// How strongly light drives red, green and blue. Each saturates on its own, so hot spots go pale.
using Tint = std::array<float, 3>;

// Plausible, not measured. The times include the eye's own persistence.
struct PhosphorSpec {
  Tint tint;
  double afterglow;  // relative to P31

  // A cascade screen has a second layer, which the first one's flash excites.
  Tint trail_tint{};
  double trail_s = 0;

  constexpr bool has_trail() const noexcept { return trail_s > 0; }
};

inline constexpr auto phosphor_specs = std::to_array<PhosphorSpec>({
    {{0.15F, 1.2F, 0.32F}, 1},
    {{0.1F, 1.2F, 0.035F}, 1.8},
    {{0.02F, 0.16F, 2.6F}, 0.5, {0.85F, 0.78F, 0.03F}, 0.4},
    {{0.09F, 0.36F, 2.2F}, 0.5},
    {{0.8F, 0.92F, 1.1F}, 0.7},
    {{2.1F, 0.42F, 0.03F}, 1.5},
});
static_assert(phosphor_specs.size() == phosphor_words.size());

// The three phosphors of a colour monitor, which are balanced to a neutral white.
inline constexpr PhosphorSpec monitor_spec{{1.2F, 1.2F, 1.2F}, 1};

constexpr const PhosphorSpec& spec_of(PhosphorType phosphor_type) noexcept {
  return phosphor_specs[static_cast<std::size_t>(phosphor_type)];
}

}  // namespace animac
