#pragma once

#include <filesystem>

#include "core/base/diagnostic.hpp"
#include "load/import/markers/take.hpp"
#include "load/resources/resources.hpp"

namespace animac::markers {

inline constexpr std::size_t max_c3d_megabytes = 256;
inline constexpr std::size_t max_c3d_points = 4096;
inline constexpr std::size_t max_c3d_frames = 100'000;  // of those that are kept
inline constexpr double max_kept_rate_hz = 150;

bool is_c3d_file(const std::filesystem::path& path);

// Read the markers of a C3D file, without the angles and forces that it may store as points. Of a
// quick take, only every nth frame is kept. These throw Error.
Take read_c3d(Resources& resources, const std::filesystem::path& path,
              std::vector<Diagnostic>& warnings);
Take parse_c3d(std::string_view bytes, const std::string& file, std::vector<Diagnostic>& warnings);

}  // namespace animac::markers
