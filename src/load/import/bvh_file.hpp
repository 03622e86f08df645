#pragma once

#include <filesystem>

#include "core/base/diagnostic.hpp"
#include "core/motion/clips/capture.hpp"
#include "load/resources/resources.hpp"

namespace animac {

inline constexpr std::size_t max_bvh_megabytes = 512;
inline constexpr std::size_t max_bvh_joints = 2048;  // counting End Sites

// Read a Biovision file. Each joint gets a valid bone name, and an End Site is PARENT_end. These
// throw Error.
Capture read_bvh(Resources& resources, const std::filesystem::path& path,
                 std::vector<Diagnostic>& warnings);
Capture parse_bvh(std::string_view text, const std::string& file,
                  std::vector<Diagnostic>& warnings);

}  // namespace animac
