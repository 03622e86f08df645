#include "core/rig/camera.hpp"

#include "core/rig/rotation.hpp"

namespace animac {

Camera::Camera(const Values& values) noexcept
    : turn(rotation(Axis::z, values[param_id("camera.roll")]) *
           rotation(Axis::x, values[param_id("camera.pitch")]) *
           rotation(Axis::y, values[param_id("camera.yaw")])),
      zoom(values[param_id("camera.zoom")]) {
  constexpr double strongest = 1e4;  // keeps a vanishing zoom from overflowing the lens
  const double convergence = zoom == 0 ? 0 : values[param_id("camera.perspective")] / zoom;
  lens.convergence = static_cast<float>(std::clamp(convergence, -strongest, strongest));
  lens.pan = {values[param_id("camera.pan_x")], values[param_id("camera.pan_y")]};
}

}  // namespace animac
