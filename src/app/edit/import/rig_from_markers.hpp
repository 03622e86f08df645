#pragma once

#include <filesystem>

#include "app/edit/import/import_rig.hpp"

namespace animac {

// A comment, by which a rig is known to come from this C3D file as it is now. `quoted` is the
// file's name as a TOML string.
std::string solved_from_line(const std::filesystem::path& file, const std::string& quoted);

// Solves a C3D file, writes the motion as a BVH file beside the request's output, and returns the
// text of a rig that plays it. Throws Error or UsageError.
std::string rig_from_markers(const std::string& file, const RigImportRequest& request,
                             std::vector<Diagnostic>& warnings);

}  // namespace animac
