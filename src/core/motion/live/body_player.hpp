#pragma once

#include "core/motion/clips/clip_player.hpp"
#include "core/motion/live/face_map.hpp"
#include "core/motion/live/live_body.hpp"
#include "core/motion/motion_spec.hpp"

namespace animac {

// Plays live bodies on one rig. A part that is tracked takes its bones from whatever else moves
// them, and keeps its pose relative to the part that it hangs from.
class BodyPlayer {
 public:
  // The first three must outlive this. `characters` is as for `human_figures`.
  BodyPlayer(LiveBodies& bodies, const Rig& rig, const MotionSpec& motion,
             std::span<const std::shared_ptr<const Character>> characters);
  BodyPlayer(const BodyPlayer&) = delete;
  BodyPlayer& operator=(const BodyPlayer&) = delete;

  // Once a frame, however many pieces are playing.
  void advance(double step_s) noexcept ANIMAC_NONBLOCKING;

  // Before any tape. `unmodulated` has values as they were before oscillators and followers.
  void play(bool has_tape, std::span<const ParamValue> unmodulated, Values& values) noexcept
      ANIMAC_NONBLOCKING;
  // After it: a body that plays only some parts needs no arming.
  void play_over_tape(Values& values) noexcept ANIMAC_NONBLOCKING;

  // After `play`, with no tape.
  SolverWeights solver_weights() const noexcept { return {solver_weights_, {}}; }

 private:
  struct DrivenBone {
    std::size_t bone;
    BodyPart part;
    std::array<glm::dquat, max_live_bodies> last_gaps{};  // from its own pose to each body's
  };

  struct Figure {
    ClipPlayer clip;
    FaceMap face;
    std::vector<DrivenBone> bones;  // those that are mapped, and their ancestors
    bool hangs_from_navel = false;
  };

  void add_figure(const Clip& clip);
  void play_body(std::size_t number, std::span<const ParamValue> unmodulated,
                 Values& values) noexcept;
  void yield_solvers(Values& values) noexcept;

  LiveBodies& bodies_;
  const Rig& rig_;
  const MotionSpec& motion_;
  const std::vector<Clip> clips_;
  std::vector<Figure> figures_;
  Values tracked_;                  // a figure as its body alone would pose it
  std::vector<float> bone_shares_;  // how much of each is left to solvers
  std::vector<float> solver_weights_;
};

}  // namespace animac
