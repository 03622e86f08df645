// POV-Ray's operators, functions and constants.

#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>
#include <map>

#include "core/base/text.hpp"
#include "core/rig/rotation.hpp"
#include "core/rig/scalar_functions.hpp"
#include "load/adl/language/expression.hpp"
#include "load/text/parse_number.hpp"

namespace animac::adl {
namespace {

using Operands = std::span<const Operand>;
using Table = std::vector<Builtin>;
constexpr std::size_t any_count = 1000;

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

Builtin builtin_for(const ScalarFunction& function) {
  using Form = ScalarFunction::Form;
  Builtin builtin{std::string(function.name), function.operands,
                  function.form == Form::fold ? any_count : function.operands};
  builtin.apply = [form = function.form, apply = function.apply](Operands in) -> Value {
    if (form == Form::comparison && is_string(in[0]))
      return apply(in[0].string().compare(in[1].string()), 0);
    if (form == Form::sign || form == Form::comparison) return componentwise(in, apply);
    double result = in[0].number();
    if (in.size() == 1) return apply(result, result);
    for (const Operand& next : in.subspan(1)) result = apply(result, next.number());
    return result;
  };
  return builtin;
}

void add_operators(Table& table) {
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
  for (const ScalarFunction& function : scalar_functions()) {
    Builtin& builtin = table.emplace_back(builtin_for(function));
    if (!function.name.starts_with("bitwise_")) continue;
    builtin.apply = [apply = builtin.apply](Operands in) {
      for (const Operand& operand : in) to_int(operand, INT32_MIN, INT32_MAX);
      return apply(in);
    };
  }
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
