#pragma once

#include "core/motion/locomotion/terrain.hpp"
#include "load/training/take.hpp"

namespace animac::locomotion {

// Mends frames whose root has been moved. Each stance is put in one place on the hills, the swings
// are bent to suit, and the hips come down to where the legs can reach. Contacts come in as 0 or 1,
// and leave with soft edges; a step that goes nowhere counts as contact.
void plant_feet(std::span<Take::Frame> frames, const Terrain& hills);

}  // namespace animac::locomotion
