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

void FormulaEvaluator::run(const Formula& formula, std::size_t size) noexcept {
  for (std::size_t i = 0; i < formula.steps.size(); ++i) {
    const Formula::Step& step = formula.steps[i];
    if (!step.varies) continue;
    step.function->run((*this)[step.left], (*this)[step.right], (*this)[Formula::input_count + i],
                       size);
  }
}

}  // namespace animac
