#pragma once

#include "load/import/markers/subject.hpp"

// What is learnt about the subject from a few frames of the take.
namespace animac::markers {

// How many times the usual size the wearer of these landmarks is, or 0 if the frames do not say.
double size_of_wearer(std::span<const Landmark> worn, std::span<const Row> rows);

std::vector<Pose> poses_of(const Subject& subject, std::span<const Row> rows);

// Exchanges neighbouring markers that fit far better with each other's labels, and returns them.
std::vector<std::pair<std::size_t, std::size_t>> mend_exchanged_labels(Subject& subject,
                                                                       std::span<const Row> rows);

// Attaches a further marker, which was at these points, if they lie on one segment and move with
// it.
bool attach_if_rigid(Subject& subject, Row points, std::span<const Pose> poses);

// Fits the bones' lengths, the markers' offsets and the frames' poses, all together.
void calibrate(Subject& subject, std::span<const Row> rows, std::span<Pose> poses);

}  // namespace animac::markers
