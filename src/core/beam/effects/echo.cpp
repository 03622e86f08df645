#include "core/beam/effects/sharing.hpp"

namespace animac::effects {

// Each repeat is the figure drawn again from earlier values. A fainter one gets fewer samples, and
// so fewer lines, which is also what fades it with no Z.
bool draw_echo(const Pass& pass) noexcept {
  constexpr float least_samples = 32;  // with fewer, it is the start of a drawing of this many
  const float room = parts_that_fit(pass, least_samples) - 1;
  const float repeats = std::min({pass["effect.*.count"], room, float{max_echo_repeats}});
  if (!(repeats > 0) || pass["effect.*.size"] == 0) return pass.draw_input();

  std::array<float, max_echo_repeats + 1> levels{1}, shares{1};
  // Repeats that shrink to dots fade out, which leaves an echo of the notes alone.
  float level = pass.amount() * saturate(10 * pass["effect.*.size"]);
  float all_shares = 1;
  float pieces = 1;
  for (std::size_t repeat = 1; repeat < levels.size(); ++repeat) {
    level *= pass["effect.*.decay"];
    const float light = level * saturate(repeats + 1 - static_cast<float>(repeat));
    levels[repeat] = (1 + light) / 2;
    // Fewer lines are each as bright, so with no Z the time must fall faster than the light.
    shares[repeat] = pass.can_blank ? light : light / (3 - 2 * light);
    all_shares += shares[repeat];
    pieces += saturate(shares[repeat] * pass.timing.length / least_samples);
  }
  const float samples_per_share = samples_between_jumps(pass, pieces) / all_shares;

  Splicer& splicer = pass.workspace.splicer;
  splicer.clear(pass.live.yield);
  const glm::mat2 step = turn_by(pass.in_radians("effect.*.angle")) * pass["effect.*.size"];
  glm::mat2 matrix(1);
  for (std::size_t repeat = 0; repeat < levels.size(); ++repeat, matrix = step * matrix) {
    const float samples = shares[repeat] * samples_per_share;
    const FrameTiming part = pass.part(repeat == 0 ? samples : std::max(samples, least_samples));
    if (samples < 0.01F || !pass.draw_earlier_input(part, repeat)) continue;
    Splicer::Piece piece =
        start_of(splicer.store(pass.samples, part.samples),
                 repeat == 0 ? 1 : saturate(samples / least_samples), overlap_for(pass, pieces));
    piece.duration = samples;
    piece.placement = Placement::about(pass.centre(), matrix, glm::length(matrix[0]));
    piece.level = levels[repeat];
    splicer.add(piece);
  }
  return splicer.play(pass.timing, 0.5F, pass.samples);
}

}  // namespace animac::effects
