#pragma once

#include <functional>
#include <span>
#include <utility>

#include "core/base/diagnostic.hpp"

namespace animac {

// How long work on a tape reports to whoever asked for it.
struct LaneWatch {
  // Hears the share that is done, and may throw to stop; no file is then left.
  std::function<void(double)> progress = [](double) {};
  std::function<void(const Diagnostic&)> hear = [](const Diagnostic&) {};  // each warning

  void warn(Place place, std::string what, std::string remedy) const {
    hear({std::move(place), std::move(what), std::move(remedy)});
  }

  void warn_of(std::span<const Diagnostic> warnings) const {
    for (const Diagnostic& warning : warnings) hear(warning);
  }

  // For the step that takes the work from one share to the other. This outlives it.
  LaneWatch part(double from, double to) const {
    return {[this, from, to](double done) { progress(from + done * (to - from)); }, hear};
  }
};

}  // namespace animac
