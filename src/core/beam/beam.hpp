#pragma once

#include <memory>

#include "core/base/realtime.hpp"
#include "core/beam/live_inputs.hpp"
#include "core/beam/resting_track.hpp"
#include "core/beam/samples.hpp"
#include "core/rig/rig.hpp"

namespace animac {

class Dimmer;
class Fader;
namespace effects {
class Chain;
}
class Planner;
class ShadePass;
class SpeedShader;
class Sweep;
class Tracer;

// Which depth-display signals are routed to a channel.
struct DepthChannels {
  bool eyes = false;
  bool drive = false;
};

// Draws a frame of the figure. The samples are a pure function of the values, the timing and the
// live inputs: only scratch buffers persist between frames.
class Beam {
 public:
  // `rig` outlives the beam. A beam that cannot be blanked takes a route that stays on the figure.
  Beam(const Rig& rig, double rate_hz, bool can_blank, bool has_colour = false,
       DepthChannels depth = {});
  ~Beam();

  void draw(const Values& values, const FrameTiming& timing, const LiveInputs& live = {}) noexcept
      ANIMAC_NONBLOCKING;

  // Draws that frame again in about this share of its time, and rests for the remainder. Returns
  // false, and leaves the frame unfinished, if that is too little.
  bool draw_briefly(const Values& values, const FrameTiming& timing, const LiveInputs& live,
                    float share) noexcept ANIMAC_NONBLOCKING;

  // With no Z, a dim frame spends time at rest, which is no part of the picture's sound. This draws
  // one that does not, and `rests` says whether the last frame did.
  void draw_unfaded(const Values& values, const FrameTiming& timing,
                    const LiveInputs& live) noexcept ANIMAC_NONBLOCKING;
  bool rests() const noexcept { return light_share_ < 1; }
  // X and Y of that drawing, if the last frame made it on the way. If not, this is empty.
  std::span<const glm::vec2> unfaded() const noexcept;

  // A frame with nothing in it: the dark beam follows the resting track. The drive is left as it
  // was drawn.
  void draw_idle(const FrameTiming& timing) noexcept ANIMAC_NONBLOCKING;

  // For a PictureMixer: the flat picture alone, in a frame of `frame_length` samples. Returns the
  // share of the frame that its light should take, which is 0 if there is none.
  float draw_unmixed(const Values& values, const FrameTiming& timing, const LiveInputs& live,
                     float frame_length) noexcept;

  void set_resting_track(const RestingTrack& track) noexcept { track_ = track; }

  Samples& samples() noexcept { return samples_; }
  bool has_meshes() const noexcept;

 private:
  void start_frame(float length) noexcept;
  bool draw_figure(const Values& values, const FrameTiming& timing, const LiveInputs& live,
                   bool fades = true) noexcept;
  bool draw_flat(const Values& values, const FrameTiming& timing, const LiveInputs& live) noexcept;
  bool draw_picture(const Values& values, const FrameTiming& timing,
                    const LiveInputs& live) noexcept;
  bool trace_figure(const Values& values, const FrameTiming& timing, const LiveInputs& live,
                    bool crops) noexcept;
  void fade(const FrameTiming& timing, Yield yield) noexcept;

  double rate_hz_;
  bool can_blank_;
  bool is_painted_;
  float frame_length_ = 1;
  RestingTrack track_;
  Samples samples_;
  std::unique_ptr<Planner> planner_;
  std::unique_ptr<Tracer> tracer_;
  std::unique_ptr<ShadePass> shade_pass_;
  std::unique_ptr<Sweep> sweep_;
  std::unique_ptr<effects::Chain> effects_;

  // With no Z, time is brightness. With Z these are null, and the share is 1.
  std::unique_ptr<Dimmer> dimmer_;
  std::unique_ptr<SpeedShader> speed_shader_;
  std::unique_ptr<Fader> fader_;
  float light_share_ = 1;  // of the frame, that the picture just drawn should take
};

// In samples, at the slowest refresh.
std::size_t longest_frame(double rate_hz) noexcept;

// How many bones a frame can skin at this sample rate and refresh. With more, the smallest bones
// become plain lines, and then the corners soften.
std::size_t max_skinned_bones(double rate_hz, double refresh_hz) noexcept;

}  // namespace animac
