#include <utility>

#include "core/base/hot.hpp"
#include "core/beam/effects/crop.hpp"

namespace animac::effects {
namespace {

// With the voice off, the note is the picture's own drone.
void set_inputs(const Pass& pass, FormulaEvaluator& evaluator) noexcept {
  const PlayingNote& note = pass.live.note;
  const double pitch_hz =
      note.pitch_hz > 0 ? note.pitch_hz : pass.values[param_id("clock.refresh")];
  evaluator.set(Formula::time, pass.live.time_s);
  evaluator.set(Formula::pitch, pitch_hz);
  evaluator.set(Formula::note, 69 + 12 * std::log2(pitch_hz / 440));
  evaluator.set(Formula::velocity, note.velocity);
  evaluator.set(Formula::envelope, note.envelope);
  evaluator.set(Formula::a, pass["effect.*.a"]);
  evaluator.set(Formula::b, pass["effect.*.b"]);
  evaluator.set(Formula::c, pass["effect.*.c"]);
  evaluator.set(Formula::d, pass["effect.*.d"]);
}

// Gives x, y, depth and brightness for each sample.
ANIMAC_HOT void evaluate(const Formula& formula, const Pass& pass,
                         std::span<glm::vec4> results) noexcept {
  constexpr float farthest = 16;
  FormulaEvaluator& evaluator = pass.workspace.evaluator;
  set_inputs(pass, evaluator);
  evaluator.start(formula);
  for (std::size_t first = 0; first < results.size(); first += FormulaEvaluator::run_samples) {
    const std::size_t size = std::min(results.size() - first, FormulaEvaluator::run_samples);
    std::copy_n(&pass.samples.x[first], size, evaluator[Formula::x]);
    std::copy_n(&pass.samples.y[first], size, evaluator[Formula::y]);
    std::copy_n(&pass.samples.depth[first], size, evaluator[Formula::z]);
    double* const phases = evaluator[Formula::phase];
    const FrameTiming timing = pass.timing;
    for (std::size_t i = 0; i < size; ++i)
      phases[i] = double{timing.time_of(first + i)} / timing.length;
    evaluator.run(formula, size, pass.live.yield);
    const auto output = [&](std::size_t which, std::size_t i) {
      const auto value = static_cast<float>(evaluator[formula.outputs[which]][i]);
      return std::min(std::max(value, -farthest), farthest);
    };
    for (std::size_t i = 0; i < size; ++i)
      results[first + i] = {output(0, i), output(1, i), output(2, i), output(3, i)};
    pass.live.yield();
  }
}

// Moves the samples by the amount. `results` become the moves, and `levels` get the brightness.
ANIMAC_HOT void apply_results(std::span<glm::vec4> results, bool is_curve, const Pass& pass,
                              std::span<float> levels) noexcept {
  Samples& samples = pass.samples;
  const float amount = pass.amount();
  const float lit = pass.values[param_id("beam.brightness")];
  const float lighting = is_curve ? amount : 0;
  const float bending = is_curve ? 0 : 1;
  each_sample(results.size(), pass.live.yield, [&](std::size_t i) {
    const glm::vec3 from(pass.point(i), samples.depth[i]);
    const glm::vec3 to(results[i]);
    const glm::vec3 moved = (1 - amount) * from + amount * to;
    pass.set_point(i, moved);
    samples.depth[i] = moved.z;
    samples.z[i] = mix(samples.z[i], lit, lighting);
    levels[i] = mix(1.0F, saturate(results[i].w), amount);
    results[i] = {amount * (to - bending * from), 0};
  });
}

// A formula may leap: at the seam, if its curve is open, and at a mod or a floor. This makes an
// eased jump of each step in `moves` that is far longer than its neighbours, dark if it is long.
ANIMAC_HOT void ease_steps(std::span<const glm::vec4> moves, const Pass& pass) noexcept {
  constexpr int reach = 7;  // samples to each side
  const std::size_t size = moves.size();
  const auto step_from = [&](std::size_t i) {
    return glm::vec3(moves[i + 1 < size ? i + 1 : 0] - moves[i]);
  };
  glm::vec3 before = step_from(size - 1);
  glm::vec3 here = step_from(0);
  PacedYield paced(pass.live.yield);
  for (std::size_t i = 0; i < size; ++i) {
    const glm::vec3 after = step_from(i + 1 < size ? i + 1 : 0);
    const float usual_squared = 9 * std::max(glm::dot(before, before), glm::dot(after, after));
    if (glm::dot(here, here) > usual_squared) {
      const float length = glm::length(here);
      const float sureness = saturate((length - std::sqrt(usual_squared)) / 0.03F);
      const glm::vec3 leap = sureness * (here - (before + after) / 2.0F);
      const float move = Splicer::jump_samples(std::max(length, 0.01F), pass.can_blank);
      const float darkness = sureness * saturate((length - 0.1F) / 0.1F);
      for (int k = 1 - reach; k <= reach; ++k) {
        const std::size_t at = (i + size * reach + static_cast<std::size_t>(k)) % size;
        const float time = static_cast<float>(k) - 0.5F;
        const glm::vec3 change = leap * (smoothstep(0.5F + time / move) - (k > 0 ? 1.0F : 0.0F));
        pass.set_point(at, pass.point(at) + glm::vec2(change));
        pass.samples.depth[at] += change.z;
        pass.samples.z[at] *=
            1 - darkness * smoothstep(1 - (std::abs(time) - move / 2) / Splicer::fade_samples);
      }
      paced.after(200);
    }
    paced.after(4);
    before = std::exchange(here, after);
  }
}

// The edges are softened, so that they do not ring.
void shade_by_z(std::span<const float> levels, const Pass& pass) noexcept {
  each_sample_round(levels.size(), pass.live.yield, [&](auto before, auto i, auto after) {
    pass.samples.z[i] *= levels[i] / 2 + (levels[before] + levels[after]) / 4;
  });
}

// The beam hurries through what is dim, and skips what is dark.
bool shade_by_speed(std::span<float> levels, const Pass& pass) noexcept {
  constexpr float dark = 0.02F;
  constexpr float quickest = 0.15F;  // of white's time: any less, and lines would leave their paths
  Samples& samples = pass.samples;
  const Yield yield = pass.live.yield;
  float dimmest = 1, brightest = 0;
  each_sample(levels.size(), yield, [&](std::size_t i) {
    dimmest = std::min(dimmest, levels[i]);
    brightest = std::max(brightest, levels[i]);
  });
  if (brightest - dimmest > 1e-3F && levels.size() >= Retimer::least_samples) {
    // Z is not wired, so it can carry the levels through the retiming.
    Retimer& retimer = pass.workspace.retimer;
    retimer.clear();
    each_sample_round(levels.size(), yield, [&](auto before, auto i, auto /*after*/) {
      const float level = (levels[before] + levels[i]) / (2 * brightest);
      retimer.line_to({pass.point(i), samples.depth[i], levels[i]}, mix(quickest, 1.0F, level));
    });
    retimer.write(pass.timing, 1 - pass.timing.first_sample, glm::vec2(INFINITY), samples, yield);
    for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = std::exchange(samples.z[i], 1.0F);
  }
  for (float& level : levels) level -= dark;
  return cut_away(levels, pass.timing, yield, pass.workspace.splicer, samples);
}

}  // namespace

// One that bends the figure keeps its Z, and goes when the figure does. A curve of its own is lit
// throughout, and the amount morphs the figure into it.
bool draw_formula(const Pass& pass) noexcept {
  const Formula& formula = *pass.rig.effects()[pass.index].formula;
  Samples& samples = pass.samples;
  const std::size_t size = pass.size();
  const bool has_figure = pass.draw_input();
  if (!has_figure) {
    if (formula.bends_figure && !pass.rig.bones().empty()) return false;
    for (std::vector<float>* signal : {&samples.x, &samples.y, &samples.depth, &samples.z})
      std::fill_n(signal->begin(), size, 0.0F);
    samples.tinted = false;
  }

  const std::span<glm::vec4> results = std::span(pass.workspace.points).first(size);
  const std::span<float> levels = std::span(pass.workspace.levels).first(size);
  evaluate(formula, pass, results);
  apply_results(results, !has_figure || !formula.bends_figure, pass, levels);
  ease_steps(results, pass);
  if (!pass.can_blank) return shade_by_speed(levels, pass);
  shade_by_z(levels, pass);
  return true;
}

}  // namespace animac::effects
