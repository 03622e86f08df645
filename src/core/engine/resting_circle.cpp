#include "core/engine/resting_circle.hpp"

#include <complex>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>

#include "core/base/maths.hpp"

namespace animac {
namespace {

// Any slower, and a card that is AC-coupled would shrink it.
constexpr double circles_per_s = 16;

// A frame covers a whole number of these.
constexpr unsigned places_on_circle = 64;

// On the screen: what one frame must cover to spread its light.
constexpr float least_arc = 0.52F;

}  // namespace

RestingCircle::RestingCircle(double rate_hz, std::size_t max_samples)
    : rate_hz_(rate_hz), points_(max_samples) {}

void RestingCircle::set_profile(const ScopeProfile& profile, bool is_dark) noexcept {
  track_ = track_for(profile, is_dark);
  const auto [xx, xy, yx, yy] = deflection_matrix(profile);
  const glm::mat2 to_screen = glm::mat2(xx, yx, xy, yy) * least_screen_share(profile);
  radius_ = std::min(glm::length(to_screen * track_.across), glm::length(to_screen * track_.up));
  const glm::vec2 extent = glm::abs(track_.centre) + glm::abs(track_.across) + glm::abs(track_.up);
  reach_ = std::min(std::max(extent.x, extent.y), 1.0F);
}

// It keeps in step with the frame's number, which a tape holds. Where that leaps it catches up by
// hurrying, since a step would click.
void RestingCircle::start_frame(const FrameTiming& timing) noexcept {
  const double whole = two_pi * radius_;
  const double slow = std::round(places_on_circle * circles_per_s * timing.length / rate_hz_);
  const auto pace =
      static_cast<unsigned>(std::max(slow, std::ceil(places_on_circle * least_arc / whole)));
  const double arc = whole * std::min(pace, places_on_circle) / places_on_circle;
  resting_spread_ = std::min(static_cast<float>(least_arc / arc), 1.0F);

  const unsigned due = timing.number * pace % places_on_circle;
  if (!is_running_) place_ = due;
  is_running_ = true;
  const unsigned places = pace + (place_ == due ? 0 : 1);
  constexpr double place_angle = 2 * std::numbers::pi / places_on_circle;
  const double step = place_angle * places / timing.length;
  const std::complex<double> turn = std::polar(1.0, step);
  std::complex<double> spot = std::polar(1.0, place_angle * place_ + step * timing.first_sample);
  for (std::size_t i = 0; i < timing.samples; ++i, spot *= turn) {
    points_[i] = track_.centre + track_.across * static_cast<float>(spot.real()) +
                 track_.up * static_cast<float>(spot.imag());
  }
  place_ = (place_ + places) % places_on_circle;
}

}  // namespace animac
