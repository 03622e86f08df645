#pragma once

#include <string_view>

#include "load/import/model/scene.hpp"

namespace animac {

// For passing a scene between two processes of one build.
std::string encode_scene(const ModelScene& scene);

// Trusts nothing, since a damaged model may have corrupted the sender: every index of the result is
// in range. Throws Error, naming `file`.
ModelScene decode_scene(std::string_view bytes, const std::string& file);

}  // namespace animac
