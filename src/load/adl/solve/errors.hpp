#pragma once

#include "load/adl/script.hpp"
#include "load/adl/solve/deduce.hpp"

// Why a script cannot be solved, in its writer's words. Each throws Error.
namespace animac::adl {

[[noreturn]] void refuse_clash(const Script& script, std::size_t index, const Clash& clash);

// A formula's references never got their values.
[[noreturn]] void refuse_waiting(const Script& script, std::size_t formula);

// Unless enough is known of each segment to play it, and each starts after the one before.
void check_playable(const Script& script, const Component& component);

}  // namespace animac::adl
