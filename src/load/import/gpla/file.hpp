#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/rig/line_film.hpp"
#include "load/resources/resources.hpp"

// Blender's Grease Pencil, as osci-render's add-on saves and sends it.
namespace animac {

inline constexpr std::size_t max_gpla_megabytes = 256;
inline constexpr std::size_t max_gpla_frames = 50'000;
// What is in view, counting a drawing once however long it is held.
inline constexpr std::size_t max_gpla_strokes = 1'000'000;
inline constexpr int max_gpla_page_widths = 100'000;

bool is_gpla_file(const std::filesystem::path& path);  // by its name

// A binary or JSON film. Adds a warning for each kind of damage that it can play through. Throws
// Error.
LineFilm read_gpla(Resources& resources, const std::filesystem::path& path,
                   std::vector<Diagnostic>& warnings);

// A line of the live stream is one frame: JSON, or a binary file in base64.
bool starts_like_gpla_message(std::string_view line);
LineArt read_gpla_message(std::string_view line);  // throws Error

// The corners of a film's page, to stand in for drawings that have yet to come.
LineArt page_corners();

}  // namespace animac
