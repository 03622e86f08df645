#include <glm/common.hpp>

#include "core/beam/effects/sharing.hpp"

namespace animac::effects {
namespace {

// A copy's centre and, third, the scale at which the copies just fit on the screen.
using Cell = glm::vec3;

Cell ring_cell(int copy, int count) noexcept {
  if (count == 1) return {0, 0, 1};
  const float half_step = pi / static_cast<float>(count);
  const float scale = std::sin(half_step) / (1 + std::sin(half_step));
  const float angle = half_step * static_cast<float>(2 * copy + 1);
  return {(scale - 1) * std::sin(angle), (scale - 1) * std::cos(angle), scale};
}

// Alternate rows run backward, to keep the jumps short. A short last row is centred.
Cell grid_cell(int copy, int count) noexcept {
  const auto columns = static_cast<int>(std::ceil(std::sqrt(static_cast<float>(count))));
  const int rows = (count + columns - 1) / columns;
  const int row = copy / columns;
  const int in_row = std::min(count - row * columns, columns);
  const int across = (2 * (copy % columns) + 1 - in_row) * (row % 2 == 0 ? 1 : -1);
  return Cell(across, rows - 1 - 2 * row, 1) / static_cast<float>(columns);
}

}  // namespace

bool draw_copies(const Pass& pass) noexcept {
  const float room = std::clamp(parts_that_fit(pass, least_copy_samples), 1.0F, most_copies);
  const float count = std::min(pass["effect.*.count"], room);
  const float amount = pass.amount();
  const float copies = mix(1.0F, count, drawn_on(amount));
  const FrameTiming part = copy_timing(pass, copies);
  if (!pass.draw_input(part)) return false;

  const auto cell_among = [&](int copy, int all) {
    return glm::mix(ring_cell(copy, all), grid_cell(copy, all), pass["effect.*.grid"]);
  };
  const auto whole = static_cast<int>(count);
  const glm::mat2 spread = turn_by(pass.in_radians("effect.*.angle")) * pass["effect.*.radius"];
  return play_copies(pass, part.samples, copies, [&](int copy) {
    const Cell cell = glm::mix(cell_among(copy, std::max(whole, copy + 1)),
                               cell_among(copy, whole + 1), count - static_cast<float>(whole));
    const float scale = mix(1.0F, cell.z * pass["effect.*.size"], amount);
    const glm::vec2 shift = amount * (pass.centre() + spread * glm::vec2(cell));
    return Placement{glm::mat2(scale), {shift, 0}, scale};
  });
}

}  // namespace animac::effects
