#pragma once

#include "load/adl/script.hpp"

namespace animac::adl {

// Every property of a solved script, with its value and where that came from.
std::string explain(const Script& script);

}  // namespace animac::adl
