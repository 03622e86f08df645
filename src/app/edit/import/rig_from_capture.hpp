#pragma once

#include <functional>
#include <span>
#include <string>

#include "core/motion/clips/capture_analysis.hpp"

namespace animac {

// The text of a skinned rig that plays a motion capture, centred on the screen. `file_line` names
// the capture's file.
std::string rig_from_capture(const std::shared_ptr<const CaptureAnalysis>& analysis,
                             const std::string& file_line, bool in_place);

// The same with other bones, which are given for a scale in screen units for one of the file's.
// `height` is roughly the figure's, in the file's units. The bones named in `strays` need not stay
// on the screen.
std::string rig_playing_capture(const std::shared_ptr<const CaptureAnalysis>& analysis,
                                const std::string& clip_lines, bool in_place, double height,
                                const std::function<std::string(double scale)>& bones,
                                std::span<const std::string> strays = {});

}  // namespace animac
