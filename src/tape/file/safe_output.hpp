#pragma once

#include <filesystem>
#include <functional>

#include "media/output_guard.hpp"

namespace animac {

// Writes a recording atomically. `record` writes and closes it under the temporary name that it is
// given. `bytes` is its approximate size. Throws Error.
void record_atomically(const std::filesystem::path& path, Replace replace, double bytes,
                       const std::function<void(const std::filesystem::path&)>& record);

}  // namespace animac
