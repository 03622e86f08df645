#include "core/rig/param_spec.hpp"

#include <fmt/format.h>

#include "core/base/maths.hpp"
#include "core/base/text.hpp"

namespace animac {

float ParamSpec::constrain(double value) const noexcept {
  if (std::isnan(value)) return default_value;
  value = std::clamp<double>(value, limits.min, limits.max);
  if (kind == Kind::choice) value = std::round(value);
  // Rounding to float can land on the open end of a range. Adding zero turns -0 into 0.
  if (wrap == Wrap::positive) {
    const auto degrees = static_cast<float>(positive_deg(value));
    return degrees == 360 ? 0 : degrees + 0.0F;
  }
  if (wrap == Wrap::centred) {
    const auto degrees = static_cast<float>(centred_deg(value));
    return degrees == -180 ? 180 : degrees + 0.0F;
  }
  return static_cast<float>(value) + 0.0F;
}

std::optional<float> ParamSpec::value_of(std::string_view word) const {
  const auto found = std::ranges::find(words, lower_case(trimmed(word)));
  if (found == words.end()) return std::nullopt;
  return static_cast<float>(found - words.begin());
}

std::string ParamSpec::format(float value) const {
  const bool has_word =
      value >= 0 && value < static_cast<float>(words.size()) && value == std::floor(value);
  return has_word ? std::string(words[static_cast<std::size_t>(value)])
                  : fmt::format("{:.9g}", value);
}

}  // namespace animac
