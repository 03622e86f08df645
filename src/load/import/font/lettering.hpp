#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/rig/artwork.hpp"
#include "core/rig/line_art.hpp"
#include "load/resources/resources.hpp"

namespace animac {

inline constexpr std::size_t max_text_characters = 2000;

// UTF-8 text with each line centred. `font` is a stroke font, an installed font or a file's path,
// and if empty the simplex face. Warns of characters that no font has. Throws Error.
LineArt text_to_line_art(Resources& resources, const AssetRef& text, const AssetRef& font,
                         std::vector<Diagnostic>& warnings);

// The words in a text file. Throws Error.
AssetRef read_words(Resources& resources, const std::filesystem::path& path);

}  // namespace animac
