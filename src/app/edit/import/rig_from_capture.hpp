#pragma once

#include <string>

#include "core/motion/clips/capture_analysis.hpp"

namespace animac {

// A skinned figure that plays a capture, in the middle of the screen. `file_line` names its file.
std::string rig_from_capture(const std::shared_ptr<const CaptureAnalysis>& analysis,
                             const std::string& file_line, bool in_place);

}  // namespace animac
