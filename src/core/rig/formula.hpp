#pragma once

#include <array>
#include <vector>

#include "core/base/yield.hpp"
#include "core/rig/scalar_functions.hpp"

namespace animac {

inline constexpr std::size_t max_formula_bytes = 4096;  // in each of its texts
inline constexpr int max_formula_cost = 1000;           // of all of a rig's together

// A formula effect's expressions, compiled: a list of steps with no loop or branch. Each step fills
// a register of its own from earlier ones, and the inputs have the first registers.
struct Formula {
  enum Input : std::size_t { x, y, z, phase, time, pitch, note, velocity, envelope, a, b, c, d };
  static constexpr auto input_names =
      std::to_array<std::string_view>({"x", "y", "z", "phase", "time", "pitch", "note", "velocity",
                                       "envelope", "a", "b", "c", "d"});
  static constexpr std::size_t input_count = input_names.size();

  static constexpr std::size_t brightness = 3;  // the output after x, y and z
  static constexpr auto output_names =
      std::to_array<std::string_view>({"x", "y", "z", "brightness"});

  struct Step {
    const ScalarFunction* function = nullptr;  // null for a constant
    std::size_t left = 0, right = 0;
    double constant = 0;
    bool varies = false;  // within a drawing: it depends on the point or the phase
  };

  std::size_t register_count() const noexcept { return input_count + steps.size(); }

  std::vector<Step> steps;
  std::array<std::size_t, output_names.size()> outputs{};  // registers
  bool bends_figure = true;  // its x or y depends on the point; if not, it is a curve of its own
};

// [audio] Evaluates a formula, a run of samples at a time. Every value is finite.
class FormulaEvaluator {
 public:
  static constexpr std::size_t run_samples = 64;

  // [stopped] For formulas of up to this many registers.
  explicit FormulaEvaluator(std::size_t registers) : registers_(registers * run_samples) {}

  // For each drawing: set the inputs after `phase`, and then start.
  void set(Formula::Input input, double value) noexcept;
  void start(const Formula& formula) noexcept;

  // For each run: fill the other inputs' registers, run, and read the outputs'.
  double* operator[](std::size_t index) noexcept { return &registers_[index * run_samples]; }
  void run(const Formula& formula, std::size_t size, Yield yield = {}) noexcept;

 private:
  std::vector<double> registers_;
};

}  // namespace animac
