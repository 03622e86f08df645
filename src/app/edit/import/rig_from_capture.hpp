#pragma once

#include <string>

#include "core/motion/clips/capture_analysis.hpp"

namespace animac {

// The text of a skinned rig that plays a motion capture, centred on the screen. `file_line` names
// the capture's file.
std::string rig_from_capture(const std::shared_ptr<const CaptureAnalysis>& analysis,
                             const std::string& file_line, bool in_place);

}  // namespace animac
