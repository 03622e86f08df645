#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/state_archive.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// The smoothed controller overrides of every parameter:
//   value = (the rig's value, or what replaces it) * factor + offset
// `smooth_s` is a time constant. Angles take the short way round, and choices do not glide.
class ParamOverrides {
 public:
  // `rig` must outlive this.
  explicit ParamOverrides(const Rig& rig);

  void replace(ParamId id, double goal, double smooth_s) noexcept;
  void multiply(ParamId id, double factor, double smooth_s) noexcept;
  void shift(ParamId id, double amount, double smooth_s) noexcept;
  void nudge(ParamId id, double amount) noexcept;  // a shift that stops at the parameter's limits

  // These clear all other overrides. With no goal, the parameter returns to the rig's value.
  void glide(ParamId id, std::optional<double> goal, double smooth_s) noexcept;
  void morph(ParamId id, std::optional<double> goal, double length_s) noexcept;

  // Sets the value at once, to track a tape. Does not count as a change.
  void follow(ParamId id, double value) noexcept;
  unsigned change_count(ParamId id) const noexcept { return overrides_[id].change_count; }

  bool is_released(ParamId id) const noexcept {
    const Override& entry = overrides_[id];
    return entry.posed && entry.base_source != BaseSource::held && entry.offset.goal == 0;
  }

  // While set, every absolute knob uses pickup takeover.
  bool force_pickup = false;
  // While set, the input comes from a MIDI file and not from a hand.
  bool from_file = false;

  // A scene's effect on a parameter, as an offset or as a factor. The first knob of that kind to
  // move adopts it, so that the knob's middle still gives the rig's value.
  double scene_offset(ParamId id) const noexcept;
  double scene_factor(ParamId id) const noexcept;
  void adopt_as_offset(ParamId id) noexcept;
  void adopt_as_factor(ParamId id) noexcept;

  // For parameters that keys or clips animate: sets the underlying value that a knob picks up from.
  void set_underlying(std::span<const ParamId> ids, const Values& values) noexcept;

  // `values` holds the values before any override. `step_s` is the time since the last call.
  void apply(Values& values, double step_s) noexcept;

  // The targets, before smoothing.
  double base(ParamId id) const noexcept;
  double factor(ParamId id) const noexcept { return overrides_[id].factor.goal; }
  double total(ParamId id) const noexcept {
    return base(id) * factor(id) + overrides_[id].offset.goal;
  }
  // Increments whenever the offset is cleared.
  unsigned clear_count(ParamId id) const noexcept { return overrides_[id].clear_count; }

  const ParamSpec& spec(ParamId id) const noexcept { return params_.spec(id); }
  std::span<const ParamId> touched() const noexcept { return touched_; }

  void migrate_from(ParamId id, const ParamOverrides& old, ParamId old_id) noexcept;
  void archive(StateArchive& state);

 private:
  // A smoothed value.
  struct Glide {
    double now = 0;
    double goal = 0;
    double smooth_s = 0;

    void advance(Kind kind, double step_s) noexcept;
  };

  // A timed transition, which eases at both ends.
  struct Morph {
    double from = 0;
    double left_s = 0;
    double length_s = 0;
  };

  enum class BaseSource { rig, held, returning };

  struct Override {
    BaseSource base_source = BaseSource::rig;
    Glide base;
    Morph morph;
    Glide factor{1, 1};
    Glide offset;
    unsigned clear_count = 0;
    unsigned change_count = 0;
    bool posed = false;  // its base comes from a scene
    bool touched = false;
  };

  Override& touch(ParamId id) noexcept;
  void clear_scene_base(ParamId id) noexcept;
  double blend(ParamId id, double own, double step_s) noexcept;

  const ParamTable& params_;
  const Values& rest_;
  std::vector<Override> overrides_;
  std::vector<ParamId> touched_;  // reserved for every parameter
};

}  // namespace animac
