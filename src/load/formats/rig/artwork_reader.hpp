#pragma once

#include <vector>

#include "load/formats/rig/param_reader.hpp"

namespace animac {

inline constexpr std::size_t max_citation_bytes = 4096;

// A file's name, or some words.
Citation read_citation(const TomlValue& value);

// What a [[bone]] wears and carries. No file is opened.
Wardrobe read_wardrobe(const TomlValue& bone);

// What is not a value in each [[warp]] and each [[modulator]].
void read_warps(Rig& rig, const std::vector<TomlValue>& tables);
void read_modulators(Rig& rig, const std::vector<TomlValue>& tables, TargetReader& targets);

}  // namespace animac
