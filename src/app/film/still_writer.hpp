#pragma once

#include <functional>

#include "app/film/letterbox.hpp"
#include "media/output_file.hpp"
#include "screen/screen.hpp"

namespace animac {

// Writes the planned still picture, atomically. Make it before the exposure, so that a bad name
// fails early. Everything throws Error.
class StillWriter {
 public:
  explicit StillWriter(const PicturePlan& plan)
      : file_(plan.output, plan.replace), letterbox_(plan) {}

  // `progress` may throw to cancel. Returns whether anything was lit.
  bool commit(Screen& screen, const std::function<void(double)>& progress);

 private:
  OutputFile file_;
  Letterbox letterbox_;
};

}  // namespace animac
