#include "load/program/state_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace animac {
namespace {

constexpr std::size_t max_state_numbers = 200000;  // within the limits of every TOML file

ProcessorState::Lists read_lists(const TomlValue& table) {
  ProcessorState::Lists lists;
  for (const auto& [name, list] : table.entries()) {
    std::vector<double>& numbers = lists[name];
    for (const TomlValue& number : list.list()) numbers.push_back(number.number().value_or(0));
  }
  return lists;
}

}  // namespace

std::string state_tables(const ProcessorState& state) {
  std::string text;
  std::size_t count = 0;
  for (const auto& [table, lists] :
       {std::pair("controls", &state.controls), {"timeline", &state.timeline}}) {
    text += fmt::format("\n[{}]\n", table);
    for (auto [name, numbers] : *lists) {
      // TOML would take a larger whole number for an integer, and no double holds all of those.
      for (double& number : numbers)
        number = std::isnan(number) ? 0 : std::clamp(number, -1e15, 1e15);
      text += fmt::format("{} = [{}]\n", toml_quoted(name), fmt::join(numbers, ", "));
      count += numbers.size() + 2;
    }
  }
  if (count > max_state_numbers) {
    throw Error(fmt::format("the state has over {} numbers, too many to save", max_state_numbers),
                "set fewer values at once, or put them in the rig's file");
  }
  return text;
}

ProcessorState read_state(const TomlValue& root) {
  return {read_lists(root.required("controls", "{}")), read_lists(root.required("timeline", "{}"))};
}

}  // namespace animac
