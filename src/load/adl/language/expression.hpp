#pragma once

#include <functional>
#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "load/adl/language/lexer.hpp"

namespace animac::adl {

using Vector = glm::dvec3;
using Value = std::variant<double, Vector, std::string>;

// A value with its source location. The getters throw Error for the wrong type.
struct Operand {
  Value value;
  ScriptLocation location;

  double number() const;
  Vector vector() const;  // a scalar is broadcast
  const std::string& string() const;
};

// An operator or a function.
struct Builtin {
  std::string name;
  std::size_t least, most;  // operands
  std::function<Value(std::span<const Operand>)> apply;
};

// Operators are named by their symbols, plus "neg", "<>" and ".x".
const Builtin* find_builtin(std::string_view name);
std::optional<Value> find_constant(std::string_view name);
std::vector<std::string> builtin_names();

// Names with dots between, such as plane.loop.endpos, or plane.at(2), which takes an operand.
struct Reference {
  std::vector<std::string> names;
  bool is_call = false;

  std::string text() const;
};

// A postfix expression, evaluated on a stack so that no length needs recursion.
class Expression {
 public:
  struct Call {
    const Builtin* builtin;
    std::size_t operands;
  };
  struct Step {
    std::variant<Value, Call, Reference> action;
    ScriptLocation location;
  };
  // Returns the value of the nth reference. `time_s` is the argument of an at() call.
  using Lookup = std::function<Value(std::size_t nth, double time_s)>;

  // A call whose operands are all constant is folded at once.
  void add(Step step);
  // Pops the last operand. Throws Error if it contains a reference.
  Operand take_constant();

  std::span<const Step> steps() const noexcept { return steps_; }
  Operand evaluate(const Lookup& lookup) const;
  Operand constant() const { return Expression(*this).take_constant(); }

 private:
  std::vector<Step> steps_;
};

// Formats in script syntax, with this many significant digits.
std::string to_text(double number, int digits = 6);
std::string to_text(const Vector& vector, int digits = 6);

}  // namespace animac::adl
