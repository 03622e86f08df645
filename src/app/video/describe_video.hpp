#pragma once

#include "load/resources/video_info.hpp"

namespace animac {

// Throws Error if ffmpeg is missing, or a file is not a video. Only a file is opened.
VideoInfo describe_video(VideoSource source);

}  // namespace animac
