#pragma once

#include <optional>
#include <span>
#include <vector>

#include "screen/display_model.hpp"
#include "screen/energy_buffer.hpp"
#include "screen/persistence_window.hpp"

namespace animac {

// The phosphor of a square screen, from -1 to 1 each way. It integrates the beam's energy over
// time, so a slow beam is brighter. The beam is drawn as a hairline and blurred to the spot's width
// on reading, which costs the same however far the beam has run.
class Phosphor {
 public:
  static constexpr float spot_sigma = 0.0015F;  // screen units

  // Light fades to 1/e in `afterglow_s`. With 0 it stays until `clear`, as on a photograph.
  Phosphor(int size, double afterglow_s);

  // Carries on from the last path, with a spot every `step_s`.
  void excite(std::span<const BeamPoint> path, double step_s) noexcept;
  void clear() noexcept;
  void copy_from(const Phosphor& other) noexcept;  // the sizes must match
  void set_afterglow(double afterglow_s) noexcept { afterglow_s_ = afterglow_s; }
  double afterglow_s() const noexcept { return afterglow_s_; }

  // The light of each pixel, in rows from the top, valid until the next call. It sums to the mean
  // light of the beam: 1 for one that is always full and on the screen.
  GlowMap glow() noexcept;

  // The same, plus a path that continues from the last but is not stored, all weighted by age.
  GlowMap glow(std::span<const BeamPoint> recent, double step_s, const PersistenceWindow& window);

  int size() const noexcept { return static_cast<int>(size_); }

 private:
  GlowMap spread(const EnergyBuffer& buffer, double total) noexcept;

  std::size_t size_;
  double afterglow_s_;
  std::vector<float> spot_;  // a Gaussian, from its centre out
  std::size_t margin_;       // pixels round `energy_`, so that the spot needs no tests at the edge
  EnergyBuffer energy_;
  std::optional<EnergyBuffer> canvas_;  // `energy_` and the recent path
  std::vector<float> row_;
  std::vector<float> glow_;
  std::vector<PixelRun> lit_;
  std::optional<BeamPoint> last_;

  // Instead of fading old light, new light gets an ever greater weight.
  double weight_ = 1;
  double total_weight_ = 0;
};

}  // namespace animac
