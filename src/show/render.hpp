#pragma once

#include <functional>
#include <optional>
#include <string>

#include "show/bulletin.hpp"
#include "show/tape/request.hpp"

namespace animac {

inline constexpr double default_render_s = 5;
inline constexpr int default_picture_size = 1024;

// What the user asked to render, as they typed it.
struct RenderRequest {
  std::string output;  // a .wav or .png file, "-" for standard output, or none
  SignalRequest signal;
  std::optional<int> bits;
  std::optional<int> size;
  std::optional<std::string> imitate;
  AccompanimentRequest accompaniment;
  TapeRequest tape;
};

// Runs the engine off line, in constant memory. `progress` hears the share that is done, and may
// throw to stop; no file is then left but a recording. Throws Error or UsageError.
void render(Act act, const RenderRequest& request, const std::function<void(double)>& progress,
            Bulletin& bulletin);

}  // namespace animac
