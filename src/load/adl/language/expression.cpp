#include "load/adl/language/expression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace animac::adl {
namespace {

[[noreturn]] void fail_wrong_type(const Operand& operand, std::string_view wanted,
                                  std::string remedy) {
  constexpr std::array types{"a scalar", "a vector", "a string"};
  operand.location.fail(
      fmt::format("this is {} where {} is needed", types.at(operand.value.index()), wanted),
      std::move(remedy));
}

bool is_constant(const Expression::Step& step) {
  return std::holds_alternative<Value>(step.action);
}

}  // namespace

double Operand::number() const {
  if (const auto* number = std::get_if<double>(&value)) return *number;
  fail_wrong_type(*this, "a scalar",
                  std::holds_alternative<Vector>(value) ? "take its .x, .y, .z or vlength()"
                                                        : "leave out the quotes");
}

Vector Operand::vector() const {
  if (const auto* vector = std::get_if<Vector>(&value)) return *vector;
  if (const auto* number = std::get_if<double>(&value)) return Vector(*number);
  fail_wrong_type(*this, "a scalar or a vector",
                  "leave out the quotes, or join strings with concat()");
}

const std::string& Operand::string() const {
  if (const auto* string = std::get_if<std::string>(&value)) return *string;
  fail_wrong_type(*this, "a string", "put it in quotes, or use str()");
}

std::string Reference::text() const { return fmt::format("{}", fmt::join(names, ".")); }

void Expression::add(Step step) {
  const auto* call = std::get_if<Call>(&step.action);
  if (call != nullptr && std::ranges::all_of(steps().last(call->operands), is_constant)) {
    std::vector<Operand> operands(call->operands);
    std::generate(operands.rbegin(), operands.rend(), [this] { return take_constant(); });
    step.action = call->builtin->apply(operands);
  }
  steps_.push_back(std::move(step));
}

Operand Expression::take_constant() {
  if (!is_constant(steps_.back())) {
    const auto last = std::find_if(steps_.rbegin(), steps_.rend(), [](const Step& step) {
      return std::holds_alternative<Reference>(step.action);
    });
    last->location.fail(
        fmt::format("\"{}\" is not a constant, and only a segment's properties can refer to others",
                    std::get<Reference>(last->action).text()),
        "write a value, or #declare it above");
  }
  Operand operand{std::get<Value>(std::move(steps_.back().action)), steps_.back().location};
  steps_.pop_back();
  return operand;
}

Operand Expression::evaluate(const Lookup& lookup) const {
  std::vector<Operand> stack;
  std::size_t nth = 0;
  for (const Step& step : steps_) {
    Value value;
    std::size_t used = 0;
    if (const auto* call = std::get_if<Call>(&step.action)) {
      used = call->operands;
      value = call->builtin->apply(std::span(stack).last(used));
    } else if (const auto* reference = std::get_if<Reference>(&step.action)) {
      used = reference->is_call ? 1 : 0;
      value = lookup(nth++, reference->is_call ? stack.back().number() : 0);
    } else {
      value = std::get<Value>(step.action);
    }
    stack.resize(stack.size() - used);
    stack.push_back({std::move(value), step.location});
  }
  return std::move(stack.back());
}

std::string to_text(double number, int digits) {
  constexpr double rounding = 1e-12;  // rounding noise, as in sin(180 degrees)
  return fmt::format("{:.{}g}", std::abs(number) < rounding ? 0 : number, digits);
}

std::string to_text(const Vector& vector, int digits) {
  return fmt::format("<{}, {}, {}>", to_text(vector.x, digits), to_text(vector.y, digits),
                     to_text(vector.z, digits));
}

}  // namespace animac::adl
