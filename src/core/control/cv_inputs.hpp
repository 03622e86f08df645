#pragma once

#include <array>
#include <bitset>

#include "core/base/audio_feed.hpp"
#include "core/base/bounded_vector.hpp"
#include "core/control/control_input.hpp"

namespace animac {

using CvInputSet = std::bitset<max_inputs>;

// Reads audio inputs as control voltages and as gates.
class CvInputs {
 public:
  // Returns the gates' edges, each timed to its sample. This result and the next function's are
  // valid until either is called again.
  std::span<const ControlInput> process_audio(const AudioBlock& block, CvInputSet wired) noexcept;
  // The voltages that have changed since the last call.
  std::span<const ControlInput> changes(double time_s) noexcept;

  // Gates keep their state. For a new figure, the voltages are reported again.
  void migrate_from(const CvInputs& old, bool same_figure) noexcept {
    cv_inputs_ = old.cv_inputs_;
    if (same_figure) return;
    for (CvInput& jack : cv_inputs_) jack = {.level = jack.level, .open = jack.open};
  }

 private:
  struct CvInput {
    double level = 0;
    double last_reported = 0;
    bool awake = false;
    bool open = false;
  };

  std::array<CvInput, max_inputs> cv_inputs_;
  BoundedVector<ControlInput> inputs_{std::size_t{4} * max_inputs};
};

}  // namespace animac
