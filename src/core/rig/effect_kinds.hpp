#pragma once

#include "core/rig/effect.hpp"
#include "core/rig/param_spec.hpp"

namespace animac {

// One of the effect rows, as one kind uses it.
struct EffectField {
  EffectParam param;
  std::string_view label;
  float default_value;
  Range travel;  // what a slider should cover

  constexpr const ParamSpec& row() const noexcept { return spec::effect_rows[param.index]; }
};

struct EffectKindSpec {
  std::string_view name;  // as a file writes it
  std::string_view about;
  std::span<const EffectField> fields;  // in the order to show them; it ignores the other rows
};

// In the order of EffectKind.
std::span<const EffectKindSpec> effect_kinds() noexcept;

inline const EffectKindSpec& spec_of(EffectKind kind) noexcept {
  return effect_kinds()[static_cast<std::size_t>(kind)];
}

}  // namespace animac
