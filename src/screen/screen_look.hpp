#pragma once

#include <array>
#include <string_view>

namespace animac {

// The phosphors, by their JEDEC numbers.
enum class PhosphorType { p31, p1, p7, p11, p4, p3 };

inline constexpr auto phosphor_words =
    std::to_array<std::string_view>({"p31", "p1", "p7", "p11", "p4", "p3"});
inline constexpr auto phosphor_names = std::to_array<std::string_view>(
    {"P31, green", "P1, deep green", "P7, blue and yellow", "P11, blue", "P4, white", "P3, amber"});

// The tube's type and its front-panel settings.
struct ScreenLook {
  PhosphorType phosphor_type = PhosphorType::p31;
  bool graticule = false;
  float afterglow = 1;  // relative to the phosphor's own, 0 to 8
  float bloom = 1;      // 0 to 3
  float intensity = 1;  // 0.25 to 4

  bool operator==(const ScreenLook&) const = default;
};

}  // namespace animac
