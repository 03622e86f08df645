#pragma once

#include <functional>
#include <span>
#include <utility>

#include "core/base/diagnostic.hpp"

namespace animac {

// How long work on a tape reports to whoever asked for it.
struct JobReporter {
  // Hears the share that is done, and may throw to stop; no file is then left.
  std::function<void(double)> progress = [](double) {};
  std::function<void(const Diagnostic&)> on_warning = [](const Diagnostic&) {};  // each warning

  void warn(SourceLocation place, std::string what, std::string remedy) const {
    on_warning({std::move(place), std::move(what), std::move(remedy)});
  }

  void warn_all(std::span<const Diagnostic> warnings) const {
    for (const Diagnostic& warning : warnings) on_warning(warning);
  }

  // For the step that takes the work from one share to the other. This outlives it.
  JobReporter part(double from, double to) const {
    return {[this, from, to](double done) { progress(from + done * (to - from)); }, on_warning};
  }
};

}  // namespace animac
