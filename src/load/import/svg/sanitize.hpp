#pragma once

#include <string>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "load/import/svg/xml.hpp"

namespace animac::svg {

inline constexpr XmlLimits drawing_limits{
    .bytes = std::size_t{32} << 20U, .elements = 100'000, .depth = 128};

// A drawing that is safe and quick to render: it has no external references, and nothing that would
// make cairo rasterize it.
struct Sanitized {
  std::string attributes;  // of the root, less its size and its viewBox
  std::string content;
  double masks = 0;  // the number of mask uses
  bool blurs_left_out = false;

  // `page` is more attributes for the root.
  std::string document(std::string_view page) const;
};

enum class Blurs { leave_out, sharpen };

// Warns of what it leaves out. Throws Error for a coordinate that is not finite, and for references
// that multiply beyond the limits.
Sanitized sanitize(const Node& root, Blurs blurs, const std::string& file,
                   std::vector<Diagnostic>& warnings);

}  // namespace animac::svg
