#pragma once

#include "core/base/paced_yield.hpp"
#include "core/beam/draw_style.hpp"
#include "core/beam/live_inputs.hpp"
#include "core/beam/shade/audio_modulation.hpp"
#include "core/beam/shade/shader.hpp"
#include "core/beam/trace.hpp"

namespace animac {

// Runs after the tracer in a frame that has shapes, shading, colour or modulation: computes each
// sample's position, brightness and colour.
class ShadePass {
 public:
  // `rig` must outlive this.
  ShadePass(const Rig& rig, std::size_t max_samples, bool has_colour);

  // Call before each trace.
  void prepare(const Values& values, const ViewScene& scene, const DrawStyle& style,
               const LiveInputs& live, Oversampling oversampling) noexcept;

  // Shades the samples of one chain, from `first` up to `end`, given their positions on the bone.
  void finish(const Chain& chain, const Tracer::Places& places, std::size_t first, std::size_t end,
              Samples& samples) noexcept;

  // Call once all chains are done, and Z has its edges.
  void finish_frame(std::size_t count, Samples& samples) noexcept;

 private:
  struct Gap {
    std::size_t first, end;
  };

  void shade_part(const Chain& chain, const Tracer::Places& places, std::size_t first,
                  std::size_t size, Samples& samples) noexcept;
  void wobble(std::size_t first, std::size_t end, Samples& samples) noexcept;

  const Rig& rig_;
  bool has_colour_;
  float oversampling_ = 1;
  float evenness_ = 0;
  Lens lens_;
  PacedYield yield_;
  Shading shading_{};
  AudioModulation modulation_;
  std::size_t done_ = 0;
  BoundedVector<Gap> gaps_;  // between the chains
  std::vector<float> gain_;
};

}  // namespace animac
