#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/film/picture_plan.hpp"
#include "platform/message_queue.hpp"
#include "tape/stream/tape_request.hpp"

namespace animac {

inline constexpr double default_render_s = 5;

// What the user asked to render, as they typed it.
struct RenderRequest {
  std::string output;  // a .wav, a picture or a film, "-" for standard output, or none
  SignalRequest signal;
  std::optional<int> bits;
  PictureRequest picture;
  std::optional<std::string> imitate;
  BackingRequest backing;
  TapeRequest tape;
  std::optional<int> cores;
};

// Runs the engine off line, in constant memory. `progress` receives the fraction done, and may
// throw to cancel; no file is then left except a recording. Throws Error or UsageError.
void render(Program program, const RenderRequest& request,
            const std::function<void(double)>& progress, MessageQueue& messages);

}  // namespace animac
