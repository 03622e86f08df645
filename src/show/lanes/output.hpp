#pragma once

#include <filesystem>
#include <functional>
#include <span>

namespace animac {

// Throws Error if `output` is one of these, by whatever name.
void refuse_own_input(const std::filesystem::path& output,
                      std::span<const std::filesystem::path> inputs);

// Makes a recording appear whole or not at all. `record` writes and closes it under the name that
// it is given, and needs about so many bytes. Throws Error.
void record_whole(const std::filesystem::path& path, bool overwrite, double bytes,
                  const std::function<void(const std::filesystem::path&)>& record);

}  // namespace animac
