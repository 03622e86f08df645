#pragma once

#include <algorithm>
#include <cmath>

namespace animac {

// The weight of the beam's light in a moving picture, by its age: the phosphor's decay, averaged
// over the time that the shutter is open, and again over one period of the figure. That last
// average has a null at every harmonic of the refresh, so each stroke of a still figure counts the
// same whenever the picture is taken.
struct PersistenceWindow {
  double afterglow_s;  // above 0
  double period_s;     // above 0
  double shutter_s = 0;

  // Light that is older than this only decays.
  double span_s() const noexcept { return period_s + shutter_s; }

  // Not normalised.
  double weight(double age_s) const noexcept {
    const auto twice_summed = [this](double s) {
      return s > 0 ? s + afterglow_s * std::expm1(-s / afterglow_s) : 0;
    };
    const auto held = [&](double s) { return twice_summed(s) - twice_summed(s - period_s); };
    const double open_s = std::max(shutter_s, 1e-6);
    return std::max((held(age_s) - held(age_s - open_s)) / open_s / period_s, 0.0);
  }
};

}  // namespace animac
