#pragma once

#include <filesystem>
#include <functional>

#include "media/output_guard.hpp"

namespace animac {

// Makes a recording appear whole or not at all. `record` writes and closes it under the name that
// it is given, and needs about so many bytes. Throws Error.
void record_atomically(const std::filesystem::path& path, Replace replace, double bytes,
                       const std::function<void(const std::filesystem::path&)>& record);

}  // namespace animac
