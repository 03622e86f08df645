#pragma once

#include <functional>

#include "app/film/picture_plan.hpp"
#include "app/view/view_source.hpp"
#include "core/base/diagnostic.hpp"

namespace animac {

// A still picture of a file. By default it shows one frame from the middle, or all of a very short
// file. `progress` receives the fraction done, and may throw to cancel. Throws UsageError if the
// request starts past the end.
Screen render_still(ViewSource& source, const ViewRequest& request, int size,
                    const std::function<void(double)>& progress = {});

// Writes that picture or a film, according to the extension, atomically. Returns any warnings.
// Throws Error or UsageError.
std::vector<Diagnostic> write_view(ViewSource& source, const ViewRequest& request,
                                   const std::string& output, bool overwrite,
                                   const PictureRequest& picture,
                                   const std::function<void(double)>& progress);

// Plays a file on the virtual scope, timed by the caller. A file too short to watch repeats.
class ViewPlayer {
 public:
  // `source` outlives the player. Throws UsageError if the request starts past the end.
  ViewPlayer(ViewSource& source, const ViewRequest& request);

  void advance(double elapsed_s);
  void skip(double seconds);  // either way
  void toggle_pause() noexcept { paused_ = !paused_; }
  void resize(int size);

  const ViewSource& source() const noexcept { return source_; }
  Screen& screen() noexcept { return screen_; }
  bool paused() const noexcept { return paused_; }
  bool repeats() const noexcept { return repeats_; }
  bool ended() const noexcept { return played_s_ >= length_s_; }
  double position_s() const noexcept;

 private:
  std::int64_t position() const noexcept;
  void show(std::int64_t first, std::int64_t end);
  void redraw();

  ViewSource& source_;
  Screen screen_;
  std::int64_t first_;
  bool repeats_;
  double length_s_;
  double played_s_ = 0;
  bool paused_ = false;
};

}  // namespace animac
