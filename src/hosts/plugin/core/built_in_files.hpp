#pragma once

#include <map>
#include <string>

namespace animac {

// The shipped rigs, artwork, maps and profiles, by their paths within rigs/. They are compiled in,
// since a plug-in may be one file that is copied anywhere.
std::map<std::string, std::string> built_in_files();

}  // namespace animac
