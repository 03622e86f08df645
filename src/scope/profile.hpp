#pragma once

namespace animac {

// How one display wants its voltages. Plain data, so that it can change under a running stream.
struct ScopeProfile {
  struct Deflection {
    float gain = 1;
    float offset = 0;
  };
  struct Intensity {
    float dark = 0;  // sample values
    float full = 1;
    float delay_us = 0;  // positive for later
  };

  Deflection x;
  Deflection y;
  Intensity z;
};

}  // namespace animac
