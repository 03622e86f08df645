#pragma once

#include "load/adl/script.hpp"
#include "load/adl/solve/deduce.hpp"

// Why a script cannot be solved, in its writer's words. Each throws Error.
namespace animac::adl {

[[noreturn]] void fail_conflict(const Script& script, std::size_t index, const Conflict& conflict);

// A formula's references never got their values.
[[noreturn]] void fail_unresolved(const Script& script, std::size_t formula);

// Unless enough is known of each segment to play it, and each starts after the one before.
void check_playable(const Script& script, const Component& component);

}  // namespace animac::adl
