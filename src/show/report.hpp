#pragma once

#include <string>

#include "engine/act.hpp"

namespace animac {

// CSV of where each bone starts and ends in the world, in the frame that holds `time_s`.
std::string pose_csv(const Act& act, double time_s);

// CSV of every value in that frame.
std::string params_csv(const Act& act, double time_s);

// The parameter table as a page of Markdown.
std::string params_reference();

}  // namespace animac
