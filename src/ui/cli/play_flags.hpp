#pragma once

#include "app/film/picture_plan.hpp"
#include "app/live/live_app.hpp"
#include "app/live/saved_show.hpp"
#include "ui/cli/commands.hpp"

namespace animac {

// All that can be typed after `play`.
struct PlayFlags {
  PlayRequest request;
  std::optional<std::string> imitate;
  PictureRequest picture;
  bool is_virtual = false;
  bool headless = false;
  bool in_terminal = false;
  bool in_panel = false;
  std::optional<int> projector;
  bool resumes = false;
  bool probes = false;

  // Their targets are the members above.
  std::vector<Option> options();
};

// The current show, with the view that these flags ask for.
SavedShow saved_show(PlayFlags flags, const LiveConfig& config);

// That show's flags, overridden by any typed now. `file` is where it was saved. Throws Error and
// UsageError.
PlayFlags resumed_flags(const SavedShow& show, const std::string& file, PlayFlags typed);

}  // namespace animac
