#include "load/program/detail_warnings.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/beam/sample_budget.hpp"

namespace animac {

std::vector<Diagnostic> detail_warnings(const Rig& rig, double rate_hz) {
  std::vector<Diagnostic> warnings;
  for (const std::size_t bone : simplified_bones(rig, rate_hz)) {
    const ArtworkSpec& artwork_spec = rig.bones()[bone].artwork_spec;
    warnings.push_back(
        {(artwork_spec.art ? artwork_spec.art : artwork_spec.text).place,
         fmt::format("{} has more detail than a frame holds at {} Hz, so it is simplified",
                     artwork_spec.art ? in_quotes(artwork_spec.art.text) : "this text", rate_hz),
         "to keep more, lower clock.refresh or draw it smaller"});
  }
  return warnings;
}

}  // namespace animac
