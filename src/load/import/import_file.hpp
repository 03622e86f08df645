#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "load/resources/resources.hpp"

namespace animac {

// The first bytes of a regular file, or none if it cannot be read.
std::string read_file_head(Resources& resources, const std::filesystem::path& path,
                           std::size_t count);

// Reads a whole regular file. Throws Error if it is missing, empty or over the limit. A pipe or a
// device is rejected without being opened, since it might never end.
std::string read_import_file(Resources& resources, const std::filesystem::path& path,
                             std::size_t most_megabytes);

}  // namespace animac
