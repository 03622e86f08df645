#include "core/rig/scalar_functions.hpp"

#include <array>
#include <cstdint>

#include "core/base/hot.hpp"
#include "core/base/maths.hpp"

namespace animac {
namespace {
namespace scalar {

using Form = ScalarFunction::Form;

constexpr int quick = 1, middling = 5, slow = 25;

// Good to 1e-9. The library's sine is several times slower, and slower still for a large angle.
inline double sine(double angle, double more_turns) noexcept {
  constexpr double rounder = 0x1.8p52;  // adding it drops the fraction
  double turns = angle * (std::numbers::inv_pi / 2) + more_turns;
  turns -= (turns + rounder) - rounder;
  const double x =
      2 * std::numbers::pi * std::copysign(0.25 - std::abs(std::abs(turns) - 0.25), turns);
  double series = 1;
  for (const double divisor : {12 * 13, 10 * 11, 8 * 9, 6 * 7, 4 * 5, 2 * 3})
    series = 1 - x * x * (1 / divisor) * series;
  return x * series;
}

std::int32_t low_bits(double number) noexcept {
  return static_cast<std::int32_t>(static_cast<std::int64_t>(number));
}

template <class Function>
double apply(double left, double right) noexcept {
  if constexpr (std::is_invocable_v<Function, double>) {
    return Function()(left);
  } else {
    return Function()(left, right);
  }
}

template <class Function>
ANIMAC_HOT void run(const double* left, const double* right, double* out,
                    std::size_t size) noexcept {
  for (std::size_t i = 0; i < size; ++i) out[i] = tamed(apply<Function>(left[i], right[i]));
}

// The second function, if there is one, stands in for the first on the audio thread.
template <class Exact, class Bounded = Exact>
constexpr ScalarFunction row(std::string_view name, Form form, int cost, Exact /*function*/,
                             Bounded /*function*/ = {}) {
  return {name, form,         std::is_invocable_v<Exact, double> ? 1U : 2U,
          cost, apply<Exact>, run<Bounded>};
}

// clang-format off
constexpr std::array all{
    row("neg", Form::sign, quick, [](double a) { return -a; }),
    row("!", Form::sign, quick, [](double a) { return is_true(a) ? 0.0 : 1.0; }),
    row("+", Form::sign, quick, [](double a, double b) { return a + b; }),
    row("-", Form::sign, quick, [](double a, double b) { return a - b; }),
    row("*", Form::sign, quick, [](double a, double b) { return a * b; }),
    row("/", Form::sign, quick, [](double a, double b) { return a / b; }),
    row("&", Form::sign, quick, [](double a, double b) { return is_true(a) && is_true(b) ? 1.0 : 0.0; }),
    row("|", Form::sign, quick, [](double a, double b) { return is_true(a) || is_true(b) ? 1.0 : 0.0; }),
    row("<", Form::comparison, quick, [](double a, double b) { return a < b ? 1.0 : 0.0; }),
    row(">", Form::comparison, quick, [](double a, double b) { return a > b ? 1.0 : 0.0; }),
    row("<=", Form::comparison, quick, [](double a, double b) { return a <= b + scalar_tolerance ? 1.0 : 0.0; }),
    row(">=", Form::comparison, quick, [](double a, double b) { return a >= b - scalar_tolerance ? 1.0 : 0.0; }),
    row("=", Form::comparison, quick, [](double a, double b) { return is_true(a - b) ? 0.0 : 1.0; }),
    row("!=", Form::comparison, quick, [](double a, double b) { return is_true(a - b) ? 1.0 : 0.0; }),
    row("abs", Form::call, quick, [](double a) { return std::abs(a); }),
    row("acos", Form::call, slow, [](double a) { return std::acos(a); }),
    row("acosh", Form::call, slow, [](double a) { return std::acosh(a); }),
    row("asin", Form::call, slow, [](double a) { return std::asin(a); }),
    row("asinh", Form::call, slow, [](double a) { return std::asinh(a); }),
    row("atan", Form::call, slow, [](double a) { return std::atan(a); }),
    row("atan2", Form::call, slow, [](double a, double b) { return std::atan2(a, b); }),
    row("atanh", Form::call, slow, [](double a) { return std::atanh(a); }),
    row("bitwise_and", Form::fold, middling, [](double a, double b) { return low_bits(a) & low_bits(b); }),
    row("bitwise_or", Form::fold, middling, [](double a, double b) { return low_bits(a) | low_bits(b); }),
    row("bitwise_xor", Form::fold, middling, [](double a, double b) { return low_bits(a) ^ low_bits(b); }),
    row("ceil", Form::call, middling, [](double a) { return std::ceil(a); }),
    row("cos", Form::call, middling, [](double a) { return std::cos(a); },
        [](double a) { return sine(a, 0.25); }),
    row("cosh", Form::call, slow, [](double a) { return std::cosh(a); }),
    row("degrees", Form::call, quick, [](double a) { return a / radians(1); }),
    row("div", Form::call, middling, [](double a, double b) { return std::trunc(a / b); }),
    row("exp", Form::call, slow, [](double a) { return std::exp(a); }),
    row("floor", Form::call, middling, [](double a) { return std::floor(a); }),
    row("int", Form::call, middling, [](double a) { return std::trunc(a); }),
    row("ln", Form::call, slow, [](double a) { return std::log(a); }),
    row("log", Form::call, slow, [](double a) { return std::log10(a); }),
    row("max", Form::fold, quick, [](double a, double b) { return std::max(a, b); }),
    row("min", Form::fold, quick, [](double a, double b) { return std::min(a, b); }),
    // The library's takes a step for each bit of the quotient.
    row("mod", Form::call, middling, [](double a, double b) { return std::fmod(a, b); },
        [](double a, double b) { return a - b * std::trunc(a / b); }),
    row("pow", Form::call, slow, [](double a, double b) { return std::pow(a, b); }),
    row("radians", Form::call, quick, [](double a) { return radians(a); }),
    row("sin", Form::call, middling, [](double a) { return std::sin(a); },
        [](double a) { return sine(a, 0); }),
    row("sinh", Form::call, slow, [](double a) { return std::sinh(a); }),
    row("sqrt", Form::call, middling, [](double a) { return std::sqrt(a); }),
    row("tan", Form::call, slow, [](double a) { return std::tan(a); },
        [](double a) { return sine(a, 0) / sine(a, 0.25); }),
    row("tanh", Form::call, slow, [](double a) { return std::tanh(a); }),
};
// clang-format on

}  // namespace scalar
}  // namespace

std::span<const ScalarFunction> scalar_functions() noexcept { return scalar::all; }

}  // namespace animac
