#include "platform/cameras.hpp"

namespace animac {

std::vector<std::string> ffmpeg_camera_args(const std::string& device) {
#if defined(_WIN32)
  return {"-f", "dshow", "-i", "video=" + device};
#elif defined(__APPLE__)
  // Its usual rate is 29.97, which most cameras refuse.
  return {"-f", "avfoundation", "-framerate", "30", "-i", device + ":none"};
#else
  const bool is_number = device.find_first_not_of("0123456789") == std::string::npos;
  return {"-f", "v4l2", "-i", is_number ? "/dev/video" + device : device};
#endif
}

}  // namespace animac
