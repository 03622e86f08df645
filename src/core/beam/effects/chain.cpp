#include "core/beam/effects/chain.hpp"

#include <utility>

#include "core/base/hot.hpp"
#include "core/beam/depth/common.hpp"
#include "core/beam/effects/crop.hpp"

namespace animac::effects {
namespace {

// In the order of EffectKind.
constexpr std::array draw_kind{
    draw_swirl, draw_bulge, draw_ripple, draw_wobble, draw_quantise,     draw_smooth, draw_echo,
    draw_trace, draw_dash,  draw_copies, draw_mirror, draw_kaleidoscope, draw_formula};
static_assert(draw_kind.size() == static_cast<std::size_t>(EffectKind::formula) + 1);

// So that no run of effects can multiply its way to an overflow, or down to denormals.
ANIMAC_HOT void keep_in_range(std::size_t size, Yield yield, Samples& samples) noexcept {
  constexpr float farthest = 64;
  const auto keep = [=](float& place) {
    const float held = std::min(std::max(place, -farthest), farthest);
    place = std::abs(held) > 1e-12F ? held : 0;
  };
  each_sample(size, yield, [&](std::size_t i) {
    keep(samples.x[i]);
    keep(samples.y[i]);
    keep(samples.depth[i]);
  });
}

}  // namespace

Workspace::Workspace(std::size_t max_samples, bool can_blank, std::size_t formula_registers)
    : splicer(max_samples, can_blank),
      retimer(max_samples, max_samples),
      evaluator(formula_registers),
      points(max_samples),
      levels(max_samples) {}

// A set number of turns is shared out. Automatic lines are planned for the length that there is.
FrameTiming Pass::part(float length) const noexcept {
  const auto wanted = static_cast<std::size_t>(std::lround(std::max(length, 1.0F)));
  FrameTiming shorter = shortened(timing, std::min(wanted, whole_samples(timing)));
  if (values[param_id("clock.turns")] == 0) shorter.slow = timing.slow;
  return shorter;
}

bool Pass::draw_input(const FrameTiming& part) const noexcept {
  return chain.draw_through(index, values, part, live, tap);
}

bool Pass::draw_earlier_input(const FrameTiming& part, std::size_t repeat) const noexcept {
  if (repeat == 0) return draw_input(part);
  const std::size_t earlier = tap + repeat * echo_stride(chain.echoes_before_[index]);
  LiveInputs then = live;
  then.time_s -= std::min(static_cast<double>(repeat) * (*this)["effect.*.delay"], max_echo_s);
  return chain.draw_through(index, earlier < live.earlier.size() ? live.earlier[earlier] : values,
                            part, then, earlier);
}

Chain::Chain(const Rig& rig, Samples& samples, bool can_blank, Figure figure)
    : rig_(rig), samples_(samples), can_blank_(can_blank), figure_(std::move(figure)) {
  if (rig.effects().empty()) return;
  std::size_t echoes = 0;
  std::size_t registers = 0;
  for (const Effect& effect : rig.effects()) {
    echoes_before_.push_back(echoes);
    echoes += effect.kind == EffectKind::echo ? 1 : 0;
    if (effect.formula) registers = std::max(registers, effect.formula->register_count());
  }
  echoes_before_.push_back(echoes);
  workspaces_.reserve(echoes + 1);
  for (std::size_t i = 0; i <= echoes; ++i)
    workspaces_.emplace_back(samples.x.size(), can_blank, registers);
}

bool Chain::is_on(const Values& values) const noexcept {
  for (std::size_t i = 0; i < rig_.effects().size(); ++i) {
    if (values[rig_.params().ids<spec::effect_rows>(i)["effect.*.amount"]] > 0) return true;
  }
  return false;
}

bool Chain::draw(const Values& values, const FrameTiming& timing, const LiveInputs& live) noexcept {
  constexpr std::size_t least_samples = 4;
  if (values[param_id("beam.blackout")] != 0 || values[param_id("beam.brightness")] == 0 ||
      whole_samples(timing) < least_samples)
    return false;
  return draw_through(rig_.effects().size(), values, timing, live, 0) &&
         crop(timing, can_blank_, live.yield, workspaces_.back(), samples_);
}

bool Chain::draw_through(std::size_t count, const Values& values, const FrameTiming& timing,
                         const LiveInputs& live, std::size_t tap) noexcept {
  if (count == 0) return figure_(values, timing, live);
  const std::size_t index = count - 1;
  const Pass pass{*this,
                  rig_,
                  index,
                  rig_.params().ids<spec::effect_rows>(index),
                  values,
                  timing,
                  live,
                  tap,
                  can_blank_,
                  samples_,
                  workspaces_[echoes_before_[count]]};
  if (!(pass.amount() > 0)) return pass.draw_input();
  if (!draw_kind[static_cast<std::size_t>(rig_.effects()[index].kind)](pass)) return false;
  keep_in_range(timing.samples, live.yield, samples_);
  return true;
}

}  // namespace animac::effects
