#pragma once

#include "core/beam/beam.hpp"
#include "core/beam/effects/splicer.hpp"
#include "core/beam/picture_mix.hpp"

namespace animac {

// For a piece that has `samples` of a frame. With very few it shows the start of a longer drawing,
// since so short a one would no longer look like it.
FrameTiming timing_of_part(const FrameTiming& timing, const Values& values, float samples) noexcept;

// Draws two pieces as one closed path. Adding X and Y would not lay one picture over the other, so
// they share the frame's time. Like a beam, it has no memory.
class PictureMixer {
 public:
  PictureMixer(std::size_t max_samples, bool can_blank);

  // Leaves the flat picture in the samples of the arriving beam. Returns as `Beam::draw_unmixed`.
  float draw(const PictureMix& mix, const PictureSource& arriving, const FrameTiming& timing,
             float frame_length) noexcept;

 private:
  // One piece's part in the picture.
  struct Part {
    PictureSource source;
    float time = 0;   // its share of the frame, before the two are scaled to fill it
    float light = 0;  // as a share of what it has alone
    float size = 1;
    float from = 0, to = 1;  // the stretch of its path that is drawn
  };
  using Parts = std::array<Part, 2>;  // in the order of drawing

  Parts parts_for(TransitionKind kind, float share, const PictureSource& leaving,
                  const PictureSource& arriving) const noexcept;
  float splice(const Parts& parts, TransitionKind kind, float share, const FrameTiming& timing,
               float frame_length, Yield yield, Samples& out) noexcept;

  bool can_blank_;
  effects::Splicer splicer_;
};

}  // namespace animac
