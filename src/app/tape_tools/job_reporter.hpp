#pragma once

#include <functional>
#include <span>
#include <utility>

#include "core/base/diagnostic.hpp"

namespace animac {

// Progress and warning callbacks for a long job on a tape.
struct JobReporter {
  // Receives the fraction done, and may throw to cancel; no file is then left.
  std::function<void(double)> progress = [](double) {};
  std::function<void(const Diagnostic&)> on_warning = [](const Diagnostic&) {};  // each warning

  void warn(SourceLocation place, std::string what, std::string remedy) const {
    on_warning({std::move(place), std::move(what), std::move(remedy)});
  }

  void warn_all(std::span<const Diagnostic> warnings) const {
    for (const Diagnostic& warning : warnings) on_warning(warning);
  }

  // A reporter for the step that covers `from` to `to` of the job. This one must outlive it.
  JobReporter part(double from, double to) const {
    return {[this, from, to](double done) { progress(from + done * (to - from)); }, on_warning};
  }
};

}  // namespace animac
