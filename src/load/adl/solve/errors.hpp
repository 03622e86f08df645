#pragma once

#include "load/adl/script.hpp"
#include "load/adl/solve/deduce.hpp"

// These report why a script cannot be solved, in the script's own terms. Each throws Error.
namespace animac::adl {

[[noreturn]] void fail_conflict(const Script& script, std::size_t index, const Conflict& conflict);

// A formula's references were never resolved.
[[noreturn]] void fail_unresolved(const Script& script, std::size_t formula);

// Throws unless each segment is determined enough to play, and starts after the one before.
void check_playable(const Script& script, const Component& component);

}  // namespace animac::adl
