#pragma once

#include <optional>

namespace animac {

// Where a host such as a DAW is, at a block's first sample.
struct HostTransport {
  bool playing = false;
  double bpm = 120;
  double beats = 0;
  // The song's time. While it plays, keys, clips and oscillators go by this, so that every pass
  // finds them in the same place. Without it they run on.
  std::optional<double> time_s;
};

}  // namespace animac
