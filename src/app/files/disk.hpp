#pragma once

#include "load/resources/resources.hpp"

namespace animac {

// This machine's files, with ffmpeg and librsvg. There is one for the process, so that two programs
// share a camera. For any thread but the audio one.
Resources& disk();

}  // namespace animac
