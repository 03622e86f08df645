#pragma once

#include <string>

#include "core/engine/state.hpp"
#include "load/text/toml/file.hpp"

namespace animac {

// The tables [controls] and [timeline], to follow a file's other keys. Throws Error if they would
// be too large to read back.
std::string state_tables(const ProcessorState& state);

// From the table that holds those two. Errors are noted in its file.
ProcessorState read_state(const TomlValue& root);

}  // namespace animac
