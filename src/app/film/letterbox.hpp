#pragma once

#include "screen/tone_mapper.hpp"
#include "app/film/picture_plan.hpp"

namespace animac {

// Centres the scope's square picture on a black one of the planned shape.
class Mount {
 public:
  explicit Mount(const PicturePlan& plan) : mounted_{.width = plan.width, .height = plan.height} {}

  // Valid until the next call.
  const Picture& around(const Picture& square);

 private:
  Picture mounted_;
};

}  // namespace animac
