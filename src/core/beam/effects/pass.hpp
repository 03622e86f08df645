#pragma once

#include <glm/mat2x2.hpp>

#include "core/base/maths.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/effects/splicer.hpp"
#include "core/beam/live_inputs.hpp"
#include "core/beam/speed/retimer.hpp"
#include "core/rig/formula.hpp"
#include "core/rig/rig.hpp"

namespace animac::effects {

class Chain;

// Scratch memory, which an effect may use once its input has been drawn.
struct Workspace {
  Workspace(std::size_t max_samples, bool can_blank, std::size_t formula_registers);

  Splicer splicer;
  Retimer retimer;
  FormulaEvaluator evaluator;
  std::vector<glm::vec4> points;
  std::vector<float> levels;
};

// A request to one effect for one closed drawing. The effect asks the chain before it for its
// input, and leaves the result in the first `size()` of `samples`.
struct Pass {
  float operator[](EffectParam param) const noexcept { return values[ids[param]]; }
  float amount() const noexcept { return (*this)["effect.*.amount"]; }
  float in_radians(EffectParam param) const noexcept { return (*this)[param] * (pi / 180); }
  glm::vec2 centre() const noexcept {
    return {(*this)["effect.*.centre_x"], (*this)["effect.*.centre_y"]};
  }

  std::size_t size() const noexcept { return timing.samples; }
  glm::vec2 point(std::size_t sample) const noexcept {
    return {samples.x[sample], samples.y[sample]};
  }
  void set_point(std::size_t sample, glm::vec2 to) const noexcept {
    samples.x[sample] = to.x;
    samples.y[sample] = to.y;
  }

  // The timing for an input of about this length. It has whole samples, so that it loops exactly.
  FrameTiming part(float length) const noexcept;

  // These return false if there is nothing to draw.
  bool draw_input() const noexcept { return draw_input(timing); }
  bool draw_input(const FrameTiming& part) const noexcept;
  // For an echo: its input as it was this many delays ago.
  bool draw_earlier_input(const FrameTiming& part, std::size_t repeat) const noexcept;

  Chain& chain;
  const Rig& rig;
  std::size_t index;  // among the rig's effects
  MemberIds<spec::effect_rows> ids;
  const Values& values;
  const FrameTiming& timing;
  const LiveInputs& live;
  std::size_t tap;  // which of `live.earlier` is being drawn
  bool can_blank;
  Samples& samples;
  Workspace& workspace;
};

// One for each kind, in a file of its name.
bool draw_swirl(const Pass& pass) noexcept;
bool draw_bulge(const Pass& pass) noexcept;
bool draw_ripple(const Pass& pass) noexcept;
bool draw_wobble(const Pass& pass) noexcept;
bool draw_quantise(const Pass& pass) noexcept;
bool draw_smooth(const Pass& pass) noexcept;
bool draw_echo(const Pass& pass) noexcept;
bool draw_trace(const Pass& pass) noexcept;  // one long dash
bool draw_dash(const Pass& pass) noexcept;
bool draw_copies(const Pass& pass) noexcept;
bool draw_mirror(const Pass& pass) noexcept;  // a kaleidoscope with one mirror
bool draw_kaleidoscope(const Pass& pass) noexcept;
bool draw_formula(const Pass& pass) noexcept;

// Anticlockwise.
inline glm::mat2 turn_by(float angle) noexcept {
  const float cos = std::cos(angle);
  const float sin = std::sin(angle);
  return {cos, sin, -sin, cos};
}

// Falls smoothly from 1 at the centre to 0 at the radius, so that the picture beyond is untouched.
inline float falloff(glm::vec2 from_centre, float radius) noexcept {
  const float inside =
      saturate(1 - glm::dot(from_centre, from_centre) / std::max(radius * radius, 1e-6F));
  return inside * inside;
}

}  // namespace animac::effects
