#pragma once

#include <filesystem>
#include <string>

#include "load/resources/resources.hpp"

namespace animac {

struct ModelScene;

inline constexpr std::size_t max_model_megabytes = 256;  // with its buffers
// For the process that reads it.
inline constexpr std::size_t max_model_memory_megabytes = 4096;
inline constexpr double max_model_cpu_s = 30;

// "gltf", "glb", "vrm", "fbx", "stl" or "ply", by the file's name. Empty for any other.
std::string model_format_of(const std::filesystem::path& path);

inline bool is_model_file(const std::filesystem::path& path) {
  return !model_format_of(path).empty();
}

// Reads a model's file in this process. The result is for `decode_scene`, and holds any error.
std::string encode_model_file(Resources& resources, const std::filesystem::path& path);

// Reads it in another process, if the host has one. Throws Error.
ModelScene read_scene(Resources& resources, const std::filesystem::path& path);

}  // namespace animac
