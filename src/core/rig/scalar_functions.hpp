#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>

namespace animac {

// An operator or function of the expression language that scripts and formulas share.
struct ScalarFunction {
  enum class Form {
    sign,        // an operator, which acts on each part of a vector
    comparison,  // likewise, and a script may use it on strings
    call,
    fold  // a call that takes any number of further operands
  };

  std::string_view name;
  Form form;
  std::size_t operands;  // with one, the functions below ignore their second
  int cost;              // the time that `run` takes, in additions
  double (*apply)(double, double);
  // [audio] The same for `size` samples, in bounded time, with each result `tamed`.
  void (*run)(const double* left, const double* right, double* out, std::size_t size) noexcept;
};

std::span<const ScalarFunction> scalar_functions() noexcept;

inline constexpr double scalar_tolerance = 1e-10;  // POV-Ray's, for equality

inline bool is_true(double number) noexcept { return std::abs(number) > scalar_tolerance; }

// Makes NaN and the very small 0, and limits the very large, so that no later step is slow.
inline double tamed(double number) noexcept {
  return std::abs(number) >= 1e-30 ? std::min(std::max(number, -1e15), 1e15) : 0;
}

}  // namespace animac
