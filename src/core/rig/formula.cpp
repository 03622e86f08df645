#include "core/rig/formula.hpp"

namespace animac {

void FormulaEvaluator::set(Formula::Input input, double value) noexcept {
  std::fill_n((*this)[input], run_samples, tamed(value));
}

void FormulaEvaluator::start(const Formula& formula) noexcept {
  for (std::size_t i = 0; i < formula.steps.size(); ++i) {
    const Formula::Step& step = formula.steps[i];
    if (step.varies) continue;
    double value = step.constant;
    if (step.function != nullptr)
      step.function->run((*this)[step.left], (*this)[step.right], &value, 1);
    std::fill_n((*this)[Formula::input_count + i], run_samples, value);
  }
}

void FormulaEvaluator::run(const Formula& formula, std::size_t size, Yield yield) noexcept {
  constexpr int cost_between_yields = 100;
  int cost = 0;
  for (std::size_t i = 0; i < formula.steps.size(); ++i) {
    const Formula::Step& step = formula.steps[i];
    if (!step.varies) continue;
    step.function->run((*this)[step.left], (*this)[step.right], (*this)[Formula::input_count + i],
                       size);
    cost += step.function->cost;
    if (cost < cost_between_yields) continue;
    cost = 0;
    yield();
  }
}

}  // namespace animac
