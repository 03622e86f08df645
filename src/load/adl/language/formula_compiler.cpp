#include "load/adl/language/formula_compiler.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/adl/language/parser.hpp"

namespace animac::adl {
namespace {

const ScalarFunction* find_scalar_function(std::string_view name) {
  const std::span<const ScalarFunction> all = scalar_functions();
  const auto found = std::ranges::find(all, name, &ScalarFunction::name);
  return found != all.end() ? &*found : nullptr;
}

}  // namespace

FormulaCompiler::Register FormulaCompiler::Term::number() const {
  if (is_vector)
    location.fail("this is a vector where a scalar is needed", "take its .x, .y, .z or vlength()");
  return parts[0];
}

// The brightness multiplies the figure's own, so as an input it is 1.
FormulaCompiler::FormulaCompiler(int spent) : spent_(spent) {
  for (Register input = 0; input < Formula::input_count; ++input) {
    variables_.emplace(Formula::input_names[input], Term::scalar(input));
    reads_point_.push_back(input <= Formula::z);
  }
  const Register one = constants_[1] = formula_.register_count();
  formula_.steps.push_back({.constant = 1});
  reads_point_.push_back(false);
  variables_.emplace("brightness", Term::scalar(one));
  variables_.emplace("point", Term::vector({Formula::x, Formula::y, Formula::z}));
  formula_.outputs = {Formula::x, Formula::y, Formula::z, one};
}

void FormulaCompiler::define(const FormulaText& text) {
  for (const Statement& definition : parse_definitions(text, variable_names()))
    variables_.emplace(definition.word, compile(definition.value));
}

void FormulaCompiler::set_output(std::size_t output, const FormulaText& text) {
  formula_.outputs.at(output) = compile(parse_expression(text, variable_names())).number();
  formula_.bends_figure =
      reads_point_[formula_.outputs[Formula::x]] || reads_point_[formula_.outputs[Formula::y]];
}

std::set<std::string> FormulaCompiler::variable_names() const {
  std::set<std::string> names;
  for (const auto& [name, term] : variables_) names.insert(name);
  return names;
}

FormulaCompiler::Term FormulaCompiler::compile(const Expression& expression) {
  std::vector<Term> stack;
  for (const Expression::Step& next : expression.steps()) {
    location_ = next.location;
    Term term{};
    if (const auto* called = std::get_if<Expression::Call>(&next.action)) {
      term = call(called->builtin->name, std::span(stack).last(called->operands));
      stack.resize(stack.size() - called->operands);
    } else if (const auto* reference = std::get_if<Reference>(&next.action)) {
      term = variable(*reference);
    } else {
      term = literal(std::get<Value>(next.action));
    }
    term.location = next.location;
    stack.push_back(term);
  }
  return stack.back();
}

FormulaCompiler::Term FormulaCompiler::literal(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return Term::scalar(constant(*number));
  const auto* vector = std::get_if<Vector>(&value);
  if (vector == nullptr) location_.fail("a formula cannot use a string", "leave out the quotes");
  return Term::vector({constant(vector->x), constant(vector->y), constant(vector->z)});
}

FormulaCompiler::Term FormulaCompiler::variable(const Reference& reference) const {
  const std::string name = lower_case(reference.text());
  if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
  const std::set<std::string> names = variable_names();
  location_.fail("a formula has no variable " + in_quotes(reference.text()),
                 name == "t" ? "write time for seconds, or phase for the place along the path"
                             : suggest_among(name, std::vector(names.begin(), names.end())));
}

FormulaCompiler::Term FormulaCompiler::call(std::string_view name, std::span<const Term> in) {
  using Form = ScalarFunction::Form;
  if (const ScalarFunction* function = find_scalar_function(name)) {
    if (function->form == Form::sign || function->form == Form::comparison)
      return each(name, in.front(), in.back());
    Register result = in[0].number();
    if (in.size() == 1) return Term::scalar(step(name, result));
    for (const Term& next : in.subspan(1)) result = step(name, result, next.number());
    return Term::scalar(result);
  }
  if (name == "?") return choose(step("!", in[0].number()), in[2], in[1]);
  if (name == "select") {
    const Register test = in[0].number();
    const Term otherwise =
        in.size() == 3 ? in[2] : choose(step(">", test, constant(0)), in[3], in[2]);
    return choose(step("<", test, constant(0)), in[1], otherwise);
  }
  return call_on_vectors(name, in);
}

FormulaCompiler::Term FormulaCompiler::call_on_vectors(std::string_view name,
                                                       std::span<const Term> in) {
  if (name == "<>")
    return Term::vector(
        {in[0].number(), in[1].number(), in.size() > 2 ? in[2].number() : constant(0)});
  if (name.starts_with('.')) return Term::scalar(in[0].parts.at(name[1] - 'x'));
  if (name == "vlength") return Term::scalar(step("sqrt", dot(in[0], in[0])));
  if (name == "vnormalize") return normalized(in[0]);
  if (name == "vdot") return Term::scalar(dot(in[0], in[1]));
  if (name == "vcross") return cross(in[0], in[1]);
  if (name == "vrotate") return rotated(in[0], in[1]);
  if (name == "vaxis_rotate") return rotated_about(in[0], normalized(in[1]), in[2].number());
  location_.fail("a formula cannot use " + in_quotes(name), "keep to numbers and vectors");
}

FormulaCompiler::Term FormulaCompiler::each(std::string_view name, const Term& left,
                                            const Term& right) {
  Term result{.is_vector = left.is_vector || right.is_vector};
  for (std::size_t i = 0; i < 3; ++i) result.parts[i] = step(name, left.parts[i], right.parts[i]);
  return result;
}

// Both sides are computed. They are finite, so multiplying by 0 removes one exactly.
FormulaCompiler::Term FormulaCompiler::choose(Register test, const Term& if_one,
                                              const Term& if_zero) {
  const Term first = each("*", Term::scalar(test), if_one);
  const Term second = each("*", Term::scalar(step("!", test)), if_zero);
  return each("+", first, second);
}

FormulaCompiler::Register FormulaCompiler::dot(const Term& left, const Term& right) {
  const Parts products = each("*", left, right).parts;
  return step("+", step("+", products[0], products[1]), products[2]);
}

FormulaCompiler::Term FormulaCompiler::cross(const Term& left, const Term& right) {
  const auto shifted = [](const Term& term) {
    return Term::vector({term.parts[1], term.parts[2], term.parts[0]});
  };
  const Term added = each("*", left, shifted(right));
  return shifted(each("-", added, each("*", shifted(left), right)));
}

FormulaCompiler::Term FormulaCompiler::normalized(const Term& term) {
  return each("/", Term::vector(term.parts), Term::scalar(step("sqrt", dot(term, term))));
}

// About X, then Y, then Z.
FormulaCompiler::Term FormulaCompiler::rotated(const Term& term, const Term& degrees) {
  Parts parts = term.parts;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (degrees.parts[axis] == constant(0)) continue;
    const Register angle = step("radians", degrees.parts[axis]);
    const Term cos = Term::scalar(step("cos", angle));
    const Term sin = Term::scalar(step("sin", angle));
    Register& first = parts[(axis + 1) % 3];
    Register& second = parts[(axis + 2) % 3];
    const Term pair = Term::vector({first, second, second});
    const Parts kept = each("*", pair, cos).parts;
    const Parts crossed = each("*", pair, sin).parts;
    first = step("-", kept[0], crossed[1]);
    second = step("+", crossed[0], kept[1]);
  }
  return Term::vector(parts);
}

// Rodrigues' formula, for an axis of unit length.
FormulaCompiler::Term FormulaCompiler::rotated_about(const Term& term, const Term& axis,
                                                     Register degrees) {
  const Register angle = step("radians", degrees);
  const Term along = each("*", axis, Term::scalar(dot(axis, term)));
  const Term across = each("-", term, along);
  const Term kept = each("*", across, Term::scalar(step("cos", angle)));
  const Term sideways = cross(axis, term);
  const Term turned = each("*", sideways, Term::scalar(step("sin", angle)));
  return each("+", each("+", along, kept), turned);
}

FormulaCompiler::Register FormulaCompiler::constant(double value) {
  if (!std::isfinite(value))
    location_.fail("this is not a finite number", "look for a division by 0, or a root of less");
  const auto [known, is_new] = constants_.try_emplace(tamed(value));
  if (is_new) known->second = append({.constant = tamed(value)}, false);
  return known->second;
}

FormulaCompiler::Register FormulaCompiler::step(std::string_view name, Register left,
                                                Register right) {
  const ScalarFunction* function = find_scalar_function(name);
  const auto [known, is_new] = computed_.try_emplace({function, left, right});
  if (is_new) {
    known->second = append({function, left, right, 0, varies(left) || varies(right)},
                           reads_point_[left] || reads_point_[right]);
  }
  return known->second;
}

FormulaCompiler::Register FormulaCompiler::append(const Formula::Step& added, bool reads_point) {
  spent_ += added.varies ? added.function->cost : 1;
  if (spent_ > max_formula_cost) {
    location_.fail(fmt::format("by here the rig's formulas cost over {}", max_formula_cost),
                   "shorten them, or call pow, exp, ln and atan2 less often");
  }
  formula_.steps.push_back(added);
  reads_point_.push_back(reads_point);
  return formula_.register_count() - 1;
}

bool FormulaCompiler::varies(Register index) const noexcept {
  return index < Formula::input_count ? index <= Formula::phase
                                      : formula_.steps[index - Formula::input_count].varies;
}

}  // namespace animac::adl
