// POV-Ray's operators, functions and constants.

#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>
#include <map>

#include "core/base/text.hpp"
#include "core/rig/rotation.hpp"
#include "load/adl/language/expression.hpp"
#include "load/text/parse_number.hpp"

namespace animac::adl {
namespace {

using Operands = std::span<const Operand>;
using Table = std::vector<Builtin>;
constexpr std::size_t any_count = 1000;
constexpr double epsilon = 1e-10;  // POV-Ray's tolerance for equality

bool is_true(double number) { return std::abs(number) > epsilon; }
bool is_scalar(const Operand& operand) { return std::holds_alternative<double>(operand.value); }
bool is_string(const Operand& operand) {
  return std::holds_alternative<std::string>(operand.value);
}

int to_int(const Operand& operand, int least, int most) {
  const double number = std::trunc(operand.number());
  if (!(number >= least && number <= most))
    operand.location.fail("this is out of range", fmt::format("give from {} to {}", least, most));
  return static_cast<int>(number);
}

Value componentwise(Operands in, double (*apply)(double, double)) {
  if (is_scalar(in.front()) && is_scalar(in.back()))
    return apply(in.front().number(), in.back().number());
  const Vector a = in.front().vector();
  const Vector b = in.back().vector();
  return Vector(apply(a.x, b.x), apply(a.y, b.y), apply(a.z, b.z));
}

void add_operators(Table& table) {
  using Apply = double (*)(double, double);
  const auto add = [&](const char* symbol, std::size_t operands, Apply apply) {
    table.push_back(
        {symbol, operands, operands, [apply](Operands in) { return componentwise(in, apply); }});
  };
  add("neg", 1, [](double a, double) { return -a; });
  add("!", 1, [](double a, double) { return is_true(a) ? 0.0 : 1.0; });
  add("+", 2, [](double a, double b) { return a + b; });
  add("-", 2, [](double a, double b) { return a - b; });
  add("*", 2, [](double a, double b) { return a * b; });
  add("/", 2, [](double a, double b) { return a / b; });
  add("&", 2, [](double a, double b) { return is_true(a) && is_true(b) ? 1.0 : 0.0; });
  add("|", 2, [](double a, double b) { return is_true(a) || is_true(b) ? 1.0 : 0.0; });

  const auto compare = [&](const char* symbol, Apply apply) {
    table.push_back({symbol, 2, 2, [apply](Operands in) -> Value {
                       if (is_string(in[0]))
                         return apply(in[0].string().compare(in[1].string()), 0);
                       return componentwise(in, apply);
                     }});
  };
  compare("<", [](double a, double b) { return a < b ? 1.0 : 0.0; });
  compare(">", [](double a, double b) { return a > b ? 1.0 : 0.0; });
  compare("<=", [](double a, double b) { return a <= b + epsilon ? 1.0 : 0.0; });
  compare(">=", [](double a, double b) { return a >= b - epsilon ? 1.0 : 0.0; });
  compare("=", [](double a, double b) { return is_true(a - b) ? 0.0 : 1.0; });
  compare("!=", [](double a, double b) { return is_true(a - b) ? 1.0 : 0.0; });

  table.push_back(
      {"?", 3, 3, [](Operands in) { return in[is_true(in[0].number()) ? 1 : 2].value; }});
  table.push_back({"<>", 2, 3, [](Operands in) {
                     return Vector(in[0].number(), in[1].number(),
                                   in.size() > 2 ? in[2].number() : 0);
                   }});
  for (int axis = 0; const char* name : {".x", ".y", ".z"})
    table.push_back({name, 1, 1, [part = axis++](Operands in) { return in[0].vector()[part]; }});
}

void add_scalar_functions(Table& table) {
  const auto one = [&](const char* name, double (*apply)(double)) {
    table.push_back({name, 1, 1, [apply](Operands in) { return apply(in[0].number()); }});
  };
  one("abs", [](double a) { return std::abs(a); });
  one("acos", [](double a) { return std::acos(a); });
  one("acosh", [](double a) { return std::acosh(a); });
  one("asin", [](double a) { return std::asin(a); });
  one("asinh", [](double a) { return std::asinh(a); });
  one("atan", [](double a) { return std::atan(a); });
  one("atanh", [](double a) { return std::atanh(a); });
  one("ceil", [](double a) { return std::ceil(a); });
  one("cos", [](double a) { return std::cos(a); });
  one("cosh", [](double a) { return std::cosh(a); });
  one("degrees", [](double a) { return a / radians(1); });
  one("exp", [](double a) { return std::exp(a); });
  one("floor", [](double a) { return std::floor(a); });
  one("int", [](double a) { return std::trunc(a); });
  one("ln", [](double a) { return std::log(a); });
  one("log", [](double a) { return std::log10(a); });
  one("radians", [](double a) { return radians(a); });
  one("sin", [](double a) { return std::sin(a); });
  one("sinh", [](double a) { return std::sinh(a); });
  one("sqrt", [](double a) { return std::sqrt(a); });
  one("tan", [](double a) { return std::tan(a); });
  one("tanh", [](double a) { return std::tanh(a); });

  const auto fold = [&](const char* name, std::size_t most, double (*apply)(double, double)) {
    table.push_back({name, 2, most, [apply](Operands in) {
                       double result = in[0].number();
                       for (const Operand& next : in.subspan(1))
                         result = apply(result, next.number());
                       return result;
                     }});
  };
  fold("atan2", 2, [](double a, double b) { return std::atan2(a, b); });
  fold("div", 2, [](double a, double b) { return std::trunc(a / b); });
  fold("mod", 2, [](double a, double b) { return std::fmod(a, b); });
  fold("pow", 2, [](double a, double b) { return std::pow(a, b); });
  fold("max", any_count, [](double a, double b) { return std::max(a, b); });
  fold("min", any_count, [](double a, double b) { return std::min(a, b); });

  const auto bitwise = [&](const char* name, auto apply) {
    table.push_back({name, 2, any_count, [apply](Operands in) -> double {
                       int result = to_int(in[0], INT32_MIN, INT32_MAX);
                       for (const Operand& next : in.subspan(1))
                         result = apply(result, to_int(next, INT32_MIN, INT32_MAX));
                       return result;
                     }});
  };
  bitwise("bitwise_and", std::bit_and());
  bitwise("bitwise_or", std::bit_or());
  bitwise("bitwise_xor", std::bit_xor());
  table.push_back({"select", 3, 4, [](Operands in) {
                     const double test = in[0].number();
                     return (test < 0 ? in[1] : test == 0 ? in[2] : in.back()).value;
                   }});
}

void add_vector_functions(Table& table) {
  const auto add = [&](const char* name, std::size_t operands, auto apply) {
    table.push_back({name, operands, operands, apply});
  };
  add("vlength", 1, [](Operands in) { return glm::length(in[0].vector()); });
  add("vnormalize", 1, [](Operands in) { return glm::normalize(in[0].vector()); });
  add("vdot", 2, [](Operands in) { return glm::dot(in[0].vector(), in[1].vector()); });
  add("vcross", 2, [](Operands in) { return glm::cross(in[0].vector(), in[1].vector()); });
  add("vrotate", 2, [](Operands in) {
    const Vector by = in[1].vector();
    return rotation(Axis::z, by.z) * rotation(Axis::y, by.y) * rotation(Axis::x, by.x) *
           in[0].vector();
  });
  add("vaxis_rotate", 3, [](Operands in) {
    return glm::angleAxis(radians(in[2].number()), glm::normalize(in[1].vector())) * in[0].vector();
  });
}

// A width below 0 pads with zeros, and a precision below 0 means six places.
std::string padded(double number, const Operand& width, const Operand& precision) {
  const int columns = to_int(width, -100, 100);
  const int places = to_int(precision, -100, 100) < 0 ? 6 : to_int(precision, 0, 100);
  return columns < 0 ? fmt::format("{:0{}.{}f}", number, -columns, places)
                     : fmt::format("{:{}.{}f}", number, columns, places);
}

void append_checked(std::string& text, const std::string& more, const ScriptLocation& location) {
  text += more;
  if (text.size() > max_string_length)
    location.fail("this makes too long a string",
                  fmt::format("keep to {} bytes", max_string_length));
}

void add_string_functions(Table& table) {
  const auto add = [&](const char* name, std::size_t operands, auto apply) {
    table.push_back({name, operands, operands, apply});
  };
  add("asc", 1,
      [](Operands in) -> double { return static_cast<unsigned char>(in[0].string()[0]); });
  add("chr", 1,
      [](Operands in) { return std::string(1, static_cast<char>(to_int(in[0], 1, 127))); });
  add("str", 3, [](Operands in) { return padded(in[0].number(), in[1], in[2]); });
  add("strlen", 1, [](Operands in) { return static_cast<double>(in[0].string().size()); });
  add("strlwr", 1, [](Operands in) { return lower_case(in[0].string()); });
  add("strcmp", 2, [](Operands in) -> double {
    return std::clamp(in[0].string().compare(in[1].string()), -1, 1);
  });
  add("strupr", 1, [](Operands in) {
    std::string text = in[0].string();
    for (char& c : text) c = is_letter(c) ? static_cast<char>(c & ~0x20) : c;
    return text;
  });
  add("substr", 3, [](Operands in) {
    const auto size = static_cast<int>(in[0].string().size());
    const int first = to_int(in[1], 1, size + 1) - 1;
    return in[0].string().substr(first, to_int(in[2], 0, size - first));
  });
  add("val", 1, [](Operands in) {
    std::string_view text = trimmed(in[0].string());
    return take_number(text).value_or(0);
  });
  add("vstr", 5, [](Operands in) {
    std::string text;
    for (int part = 0; part < to_int(in[0], 2, 3); ++part) {
      append_checked(text,
                     (part > 0 ? in[2].string() : "") + padded(in[1].vector()[part], in[3], in[4]),
                     in[2].location);
    }
    return text;
  });
  table.push_back({"concat", 1, any_count, [](Operands in) {
                     std::string text;
                     for (const Operand& part : in)
                       append_checked(text, part.string(), part.location);
                     return text;
                   }});
}

const Table& builtins() {
  static const Table all = [] {
    Table table;
    add_operators(table);
    add_scalar_functions(table);
    add_vector_functions(table);
    add_string_functions(table);
    std::ranges::sort(table, {}, &Builtin::name);
    return table;
  }();
  return all;
}

}  // namespace

const Builtin* find_builtin(std::string_view name) {
  const auto found = std::ranges::lower_bound(builtins(), name, std::less<>(), &Builtin::name);
  return found != builtins().end() && found->name == name ? &*found : nullptr;
}

std::vector<std::string> builtin_names() {
  std::vector<std::string> names{"rand", "seed"};
  for (const Builtin& builtin : builtins()) {
    if (is_letter(builtin.name.front())) names.push_back(builtin.name);
  }
  return names;
}

std::optional<Value> find_constant(std::string_view name) {
  if (name == "pi") return std::numbers::pi;
  if (name == "tau") return 2 * std::numbers::pi;
  if (name == "true" || name == "yes" || name == "on") return 1.0;
  if (name == "false" || name == "no" || name == "off") return 0.0;
  if (name == "x" || name == "u") return Vector(1, 0, 0);
  if (name == "y" || name == "v") return Vector(0, 1, 0);
  if (name == "z") return Vector(0, 0, 1);
  return std::nullopt;
}

}  // namespace animac::adl
