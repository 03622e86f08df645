#pragma once

#include <array>
#include <glm/vec3.hpp>

#include "core/rig/rig.hpp"

namespace animac {

// The shading and colour settings for one frame.
struct Shading {
  // One step of the colouriser.
  struct Tone {
    float grey;
    glm::vec3 colour;
  };

  // Whether any rig-wide parameter needs the shade pass.
  static bool is_on(const Values& values) noexcept;

  void set(const Rig& rig, const Values& values, bool can_blank, bool has_colour) noexcept;

  float light, shine, rounding, slope, fog, wobble;
  glm::vec3 toward_light;
  glm::vec3 halfway;    // between that and the eye
  float gentle, steep;  // the tangents between which a feature fades in
  float fog_depth;      // it thickens from this far in front of the middle to as far behind
  bool sees_through;    // the far side is drawn too

  // Paint is applied a second time by this much, to make up for what speed blurs away.
  float paint_contrast;

  ColourPass pass;
  bool keeps_colour;  // or else all goes into Z
  float colouriser, softness;
  std::array<Tone, max_tones> tones;  // from the darkest up
  std::size_t tone_count;
};

}  // namespace animac
