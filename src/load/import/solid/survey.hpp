#pragma once

#include "load/import/solid/creases.hpp"

namespace animac {

// Looks at a mesh at rest from many sides, and notes how much of it shows. Gives it the creases,
// the most telling first.
void survey_mesh(SolidMesh& mesh, const std::vector<CreaseLine>& creases);

}  // namespace animac
