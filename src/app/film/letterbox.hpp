#pragma once

#include "app/film/picture_plan.hpp"
#include "screen/tone_mapper.hpp"

namespace animac {

// Centres the scope's square picture on a black one of the planned shape.
class Letterbox {
 public:
  explicit Letterbox(const PicturePlan& plan)
      : padded_{.width = plan.width, .height = plan.height} {}

  // Valid until the next call.
  const Picture& around(const Picture& square);

 private:
  Picture padded_;
};

}  // namespace animac
