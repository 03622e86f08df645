#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/rig/rig.hpp"
#include "load/text/toml/file.hpp"

namespace animac {

// A value for this row: a number within its limits, or one of its words.
std::optional<double> read_param(const TomlValue& value, const ParamSpec& row);

// Why a target matches nothing among `params`, and what to try.
Diagnostic no_match_error(const ParamTable& params, std::string_view target,
                          SourceLocation place = {});

// A placeholder for any rig: in a TargetReader, its single member of each family matches any name.
const Rig& any_rig();

// A parameter that a control drives, optionally only in one bank or while one bone is selected.
struct Target {
  ParamId id;
  int bank = 0;
  int bone = 0;

  auto operator<=>(const Target&) const = default;
};

// Resolves the `target` keys of one file to parameters.
class TargetReader {
 public:
  // A target that matches nothing is an error. If `warnings` is given, one that another rig might
  // have is added there instead.
  explicit TargetReader(const ParamTable& params, std::vector<Diagnostic>* warnings = nullptr)
      : params_(params), warnings_(warnings) {}

  // Reads one target or a list. Each parameter appears once, where it is first named.
  std::vector<ParamId> read(const TomlValue& targets);
  // With banks of `strips` channel strips, a bone may also be named #selected, or #strip1 and so
  // on.
  std::vector<Target> read_with_strips(const TomlValue& targets, int strips);

  std::vector<ParamId> match(std::string_view target, const TomlValue& where);

 private:
  std::vector<Target> expand_target(const std::string& target, const TomlValue& where, int strips);
  void report_unmatched(const TomlValue& where, std::string_view target);

  const ParamTable& params_;
  std::vector<Diagnostic>* warnings_;
  std::size_t targets_ = 0;
  std::size_t patterns_ = 0;
  std::size_t matches_ = 0;
  std::size_t unmatched_ = 0;
};

}  // namespace animac
