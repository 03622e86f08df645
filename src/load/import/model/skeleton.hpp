#pragma once

#include "load/import/model/model.hpp"

namespace animac {

// Fills in the joints but for their skin and bind pose, and `still`. Returns, for each node, the
// joint that it is or moves with. Throws Error.
std::vector<int> choose_joints(const ModelScene& scene, Model& model, const std::string& file);

// Once the model has its animations: turns it upright and to the front, and finds how each joint
// moves on its parent.
void settle_joints(Model& model);

}  // namespace animac
