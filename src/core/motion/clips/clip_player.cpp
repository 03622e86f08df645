#include "core/motion/clips/clip_player.hpp"

#include <utility>

#include "core/motion/clips/node_animation.hpp"

namespace animac {

ClipPlayer::ClipPlayer(const Rig& rig, std::span<const Clip> clips)
    : rig_(rig), clips_(clips), playheads_(clips.size()), cues_(clips.size()) {
  std::vector<bool> is_in_figure(rig.bones().size());
  for (const Clip& clip : clips) {
    if (!clip.fit.analysis) continue;
    placed_.resize(std::max(placed_.size(), clip.fit.analysis->capture->joints.size()));
    for (std::size_t i = 0; i < clip.bones; ++i) is_in_figure[clip.first_bone + i] = true;
  }
  std::ranges::copy_if(rig.parents_first(), std::back_inserter(order_),
                       [&](std::size_t bone) { return is_in_figure[bone]; });
  if (order_.empty()) return;
  sampled_.resize(rig.bones().size());
  mixes_.resize(rig.bones().size());
  blend_mixes_.resize(rig.blend_shapes().size());
  turns_.resize(rig.bones().size(), {1, 0, 0, 0});
}

std::vector<ParamId> ClipPlayer::ids() const {
  std::vector<ParamId> ids;
  for (const Clip& clip : clips_) {
    for (const Retarget::BoneMap& bone_map : clip.fit.bone_maps) {
      for (const std::size_t row : angle_rows) ids.push_back(row_id(bone_map.bone, row));
      if (bone_map.length > 0) ids.push_back(row_id(bone_map.bone, length_row));
    }
    for (const std::size_t root : clip.fit.roots) {
      for (std::size_t i = 0; i < 3; ++i) ids.push_back(row_id(root, x_row + i));
    }
    for (const Retarget::Offset& offset : clip.fit.offsets) {
      for (std::size_t i = 0; i < 3; ++i) ids.push_back(row_id(offset.bone, x_row + i));
    }
    for (const Retarget::Scaling& scaling : clip.fit.scalings) {
      ids.push_back(param_id("bone.*.r", scaling.bone));
      if (scaling.sets_length) ids.push_back(row_id(scaling.bone, length_row));
    }
    for (const Retarget::Morph& morph : clip.fit.morphs)
      ids.push_back(rig_.params().ids<spec::blend_rows>(morph.blend).first);
  }
  return ids;
}

void ClipPlayer::add(const Clip& clip, double time_s, double weight, double travel) noexcept {
  if (weight <= 0) return;
  const CaptureAnalysis& analysis = *clip.fit.analysis;
  analysis.sample((clip.from_s + time_s) / analysis.capture->frame_s, placed_);
  add_placed(clip, time_s, weight, travel);
}

void ClipPlayer::play_frame(std::span<const Capture::Placed> placed, Values& values) noexcept {
  std::ranges::copy(placed, placed_.begin());
  add_placed(clips_.front(), 0, 1, 1);
  write(values);
}

void ClipPlayer::add_placed(const Clip& clip, double time_s, double weight,
                            double travel) noexcept {
  const Retarget& fit = clip.fit;
  const CaptureAnalysis& analysis = *fit.analysis;
  const double frame = (clip.from_s + time_s) / analysis.capture->frame_s;

  for (const Retarget::BoneMap& bone_map : fit.bone_maps) {
    const glm::dvec3 way = placed_[bone_map.to].place - placed_[bone_map.from].place;
    glm::dquat turn = placed_[bone_map.frame].turn * bone_map.basis;
    if (bone_map.from != bone_map.to)
      turn = rotation_between(turn * glm::dvec3(0, 1, 0), way) * turn;
    Mix& mix = mixes_[bone_map.bone];
    mix.turn += turn * std::copysign(weight, glm::dot(mix.turn, turn));
    mix.turn_weight += weight;
    sampled_[bone_map.bone] = {turn, bone_map.length > 0
                                         ? bone_map.length * glm::length(way)
                                         : rig_.rest()[row_id(bone_map.bone, length_row)]};
    if (bone_map.length == 0) continue;
    mix.length += weight * bone_map.length * glm::length(way);
    mix.length_weight += weight;
  }
  add_shape(fit, clip.from_s + time_s, weight);
  add_offsets(fit, frame, weight, travel);

  if (fit.roots.empty()) return;
  const glm::dvec3 anchor = (placed_[fit.anchor[0]].place + placed_[fit.anchor[1]].place) / 2.0;
  const glm::dvec3 ground = glm::mix(analysis.path_at(frame), analysis.middle, travel);
  glm::dvec3 shift = fit.scale * (anchor - ground);
  shift.y += fit.rise - fit.scale * analysis.floor;
  for (const std::size_t root : fit.roots) {
    mixes_[root].shift += weight * shift;
    mixes_[root].shift_weight += weight;
  }

  // Any further root of the capture goes to its own place beside the first, from wherever it rests.
  if (fit.roots.size() == 1 || fit.anchor[0] != fit.anchor[1]) return;
  for (const Retarget::BoneMap& bone_map : fit.bone_maps) {
    if (bone_map.to == fit.anchor[0] || analysis.capture->joints[bone_map.to].parent >= 0 ||
        std::ranges::find(fit.roots, bone_map.bone) == fit.roots.end())
      continue;
    glm::dvec3 apart = fit.scale * (placed_[bone_map.to].place - anchor);
    for (int i = 0; i < 3; ++i) {
      apart[i] -= rig_.rest()[row_id(bone_map.bone, x_row + i)] -
                  rig_.rest()[row_id(fit.roots.front(), x_row + i)];
    }
    mixes_[bone_map.bone].shift += weight * apart;
  }
}

void ClipPlayer::add_shape(const Retarget& fit, double time_s, double weight) noexcept {
  for (const Retarget::Scaling& scaling : fit.scalings) {
    const glm::dmat3 axes = glm::dmat3(placed_[scaling.joint].stretch) * scaling.axes;
    const auto factor = [&](int axis) { return std::min(glm::length(axes[axis]), 1e6); };
    Mix& mix = mixes_[scaling.bone];
    mix.swell += weight * (std::sqrt(factor(0) * factor(2)) - 1);
    if (!scaling.sets_length) continue;
    mix.length += weight * (sampled_[scaling.bone].length *= factor(1));
    mix.length_weight += weight;
  }
  for (const Retarget::Morph& morph : fit.morphs) {
    BlendMix& mix = blend_mixes_[morph.blend];
    mix.sum += weight * fit.analysis->capture->keys->morphs[morph.curve].value_at(time_s).x;
    mix.weight += weight;
  }
}

void ClipPlayer::add_offsets(const Retarget& fit, double frame, double weight,
                             double travel) noexcept {
  for (const Retarget::Offset& offset : fit.offsets) {
    glm::dvec3 place = fit.scale * placed_[offset.joint].place;
    if (offset.base_bone == navel) {
      place -= (1 - travel) * fit.scale * (fit.analysis->path_at(frame) - fit.home);
    } else {
      const Sampled& base = sampled_[offset.base_bone];
      place = glm::conjugate(base.turn) * (place - fit.scale * placed_[offset.base_joint].place);
      place.y -= base.length;
    }
    Mix& mix = mixes_[offset.bone];
    mix.shift += weight * (place - point_at(rig_.rest(), row_id(offset.bone, x_row)));
    mix.shift_weight += weight;
  }
}

void ClipPlayer::write(Values& values) noexcept {
  for (std::size_t blend = 0; blend < blend_mixes_.size(); ++blend) {
    const auto [weight, sum] = std::exchange(blend_mixes_[blend], {});
    float& value = values[rig_.params().ids<spec::blend_rows>(blend).first];
    if (weight > 0)
      value = spec::blend_rows[0].constrain(value + (sum - weight * value) / std::max(weight, 1.0));
  }
  for (const std::size_t bone : order_) {
    const Mix mix = std::exchange(mixes_[bone], {});
    const int parent = rig_.bones()[bone].parent;
    const bool is_relative =
        parent != navel &&
        as_choice<Joint>(values[param_id("bone.*.joint", bone)]) == Joint::relative;
    const glm::dquat joint = is_relative ? turns_[parent] : glm::dquat(1, 0, 0, 0);
    const Angles own = angles_of(values, bone);

    glm::dquat turn = glm::conjugate(joint) * glm::normalize(mix.turn);
    if (mix.turn_weight < 1) turn = slerp_unclamped(quaternion_of(own), turn, mix.turn_weight);
    if (mix.turn_weight > 0) set_angles(values, bone, angles_for(turn, own));
    turns_[bone] = glm::normalize(joint * turn);  // or its rounding would double at each bone

    values[param_id("bone.*.r", bone)] *=
        static_cast<float>(1 + mix.swell / std::max(mix.turn_weight, 1.0));
    float& length = values[row_id(bone, length_row)];
    length += static_cast<float>((mix.length - mix.length_weight * length) /
                                 std::max(mix.length_weight, 1.0));
    for (int i = 0; i < 3 && mix.shift_weight > 0; ++i)
      values[row_id(bone, x_row + i)] +=
          static_cast<float>(mix.shift[i] / std::max(mix.shift_weight, 1.0));
  }
}

void ClipPlayer::play(const Values& playback_params, const MotionTime& now,
                      Values& values) noexcept {
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    const Clip& clip = clips_[i];
    if (!clip.fit.analysis) continue;
    const auto ids = rig_.params().ids<spec::clip_rows>(i);
    const auto cue = std::exchange(cues_[i], std::nullopt);
    const bool loops = cue || playback_params[ids["clip.*.loop"]] != 0;
    const double seam_s =
        loops ? std::min<double>(playback_params[ids["clip.*.seam"]], clip.length_s() / 2) : 0;
    const double period_s = clip.length_s() - seam_s;

    const double beats = playback_params[ids["clip.*.beats"]];
    const double rate =
        playback_params[ids["clip.*.speed"]] * (beats > 0 ? period_s / std::max(beats, 0.01) : 1);
    double time_s =
        playback_params[ids["clip.*.at"]] +
        playheads_[i].play(now, playback_params[ids["clip.*.run"]] != 0, beats > 0, rate);
    if (cue) time_s = cue->phase * period_s;
    time_s = loops ? time_s - period_s * std::floor(time_s / period_s + 1e-12)
                   : std::clamp(time_s, 0.0, period_s);

    const double weight = playback_params[ids["clip.*.weight"]] * (cue ? cue->weight : 1);
    const double travel = cue ? 0 : playback_params[ids["clip.*.travel"]];
    const double begun = seam_s > 0 ? smoothstep(static_cast<float>(time_s / seam_s)) : 1;
    add(clip, time_s, weight * begun, travel);
    add(clip, time_s + period_s, weight * (1 - begun), travel);
  }
  write(values);
}

}  // namespace animac
