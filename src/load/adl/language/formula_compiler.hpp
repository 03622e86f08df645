#pragma once

#include <map>
#include <set>
#include <tuple>

#include "core/rig/formula.hpp"
#include "load/adl/language/expression.hpp"

namespace animac::adl {

// Compiles expressions into one Formula. Vectors become their three parts, and a term that is
// written twice is computed once. Throws Error.
class FormulaCompiler {
 public:
  using Formula = animac::Formula;

  // `spent` is the cost of the rig's formulas so far.
  explicit FormulaCompiler(int spent);

  // `NAME = VALUE; ...`, for the texts that follow to use.
  void define(const FormulaText& text);
  // An output that is not set passes its input on.
  void set_output(std::size_t output, const FormulaText& text);

  const Formula& formula() const noexcept { return formula_; }
  int spent() const noexcept { return spent_; }

 private:
  using Register = std::size_t;
  using Parts = std::array<Register, 3>;

  // A scalar has the same register for each part.
  struct Term {
    Parts parts;
    bool is_vector = false;
    ScriptLocation location;

    static Term scalar(Register only) { return {{only, only, only}}; }
    static Term vector(const Parts& parts) { return {parts, true}; }
    Register number() const;
  };

  std::set<std::string> variable_names() const;
  Term compile(const Expression& expression);
  Term literal(const Value& value);
  Term variable(const Reference& reference) const;
  Term call(std::string_view name, std::span<const Term> in);
  Term call_on_vectors(std::string_view name, std::span<const Term> in);

  Term each(std::string_view name, const Term& left, const Term& right);
  Term choose(Register test, const Term& if_one, const Term& if_zero);
  Register dot(const Term& left, const Term& right);
  Term cross(const Term& left, const Term& right);
  Term normalized(const Term& term);
  Term rotated(const Term& term, const Term& degrees);
  Term rotated_about(const Term& term, const Term& axis, Register degrees);

  Register constant(double value);
  Register step(std::string_view name, Register left, Register right);
  Register step(std::string_view name, Register only) { return step(name, only, only); }
  Register append(const Formula::Step& added, bool reads_point);
  bool varies(Register index) const noexcept;

  Formula formula_;
  int spent_;
  ScriptLocation location_;  // of the term being compiled
  std::map<std::string, Term> variables_;
  std::map<double, Register> constants_;
  std::map<std::tuple<const ScalarFunction*, Register, Register>, Register> computed_;
  std::vector<bool> reads_point_;  // for each register
};

}  // namespace animac::adl
