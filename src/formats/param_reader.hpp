#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/toml_file.hpp"
#include "rig/param_table.hpp"

namespace animac {

// A value for this row: a number within its limits, or one of its words.
std::optional<double> read_param(const TomlValue& value, const ParamSpec& row);

// Why a target matches nothing among `params`, and what to try.
Diagnostic no_match(const ParamTable& params, std::string_view target, Place place = {});

// Stands for every rig: to a TargetReader, its one bone and one oscillator answer to any name.
const ParamTable& any_rig();

// Turns the `target` keys of one file into the values that they name.
class TargetReader {
 public:
  // A target that matches nothing is a fault. Given `warnings`, one that another rig might have is
  // added to those instead.
  explicit TargetReader(const ParamTable& params, std::vector<Diagnostic>* warnings = nullptr)
      : params_(params), warnings_(warnings) {}

  // One target or a list of them. Each value comes once, however often it is named.
  std::vector<ParamId> read(const TomlValue& targets);

 private:
  void report_unmatched(const TomlValue& where, std::string_view target);

  const ParamTable& params_;
  std::vector<Diagnostic>* warnings_;
  std::size_t targets_ = 0;
  std::size_t patterns_ = 0;
  std::size_t matches_ = 0;
  std::size_t unmatched_ = 0;
};

}  // namespace animac
