#include "engine/guarded_beam.hpp"

#include <algorithm>
#include <cmath>

namespace animac {
namespace {

constexpr std::size_t parts = 8;
constexpr float spot_radius = 0.004F;

// A healthy beam leaves within a few samples, so this costs next to nothing. NaN never leaves.
bool rests(const std::vector<float>& x, const std::vector<float>& y, std::size_t first,
           std::size_t end) noexcept {
  for (std::size_t i = first + 1; i < end; ++i) {
    if (std::abs(x[i] - x[first]) > spot_radius) return false;
    if (std::abs(y[i] - y[first]) > spot_radius) return false;
  }
  return true;
}

}  // namespace

bool kill_spots(Samples& samples, std::size_t count) noexcept {
  bool found = false;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t first = count * part / parts;
    const std::size_t end = count * (part + 1) / parts;
    const auto on_spot = [&](const std::vector<float>& x) {
      return rests(x, samples.y, first, end);
    };
    const bool for_an_eye = samples.paired && (on_spot(samples.x_left) || on_spot(samples.x_right));
    if (!on_spot(samples.x) && !for_an_eye) continue;
    std::fill_n(&samples.z[first], end - first, 0.0F);
    found = true;
  }
  return found;
}

GuardedBeam::GuardedBeam(const Rig& rig, const OutputSetup& setup)
    : can_blank_(setup.routing.can_blank()),
      beam_(rig, setup.rate_hz * setup.slow, can_blank_, setup.routing.has_colour(),
            {.eyes = setup.routing.has_stereo(), .drive = setup.routing.carries(Signal::slit)}) {}

void GuardedBeam::draw(const Values& values, const FrameTiming& timing, const Live& live) noexcept {
  beam_.draw(values, timing, live);
  if (kill_spots(beam_.samples(), timing.samples) && !can_blank_) beam_.draw_idle(timing);
}

}  // namespace animac
