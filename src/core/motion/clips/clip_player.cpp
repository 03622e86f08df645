#include "core/motion/clips/clip_player.hpp"

#include <utility>

namespace animac {

ClipPlayer::ClipPlayer(const Rig& rig, std::span<const Clip> clips)
    : rig_(rig), clips_(clips), playheads_(clips.size()), cues_(clips.size()) {
  std::vector<bool> is_in_figure(rig.bones().size());
  for (const Clip& clip : clips) {
    if (!clip.fit.study) continue;
    placed_.resize(std::max(placed_.size(), clip.fit.study->capture->joints.size()));
    for (std::size_t i = 0; i < clip.bones; ++i) is_in_figure[clip.first_bone + i] = true;
  }
  std::ranges::copy_if(rig.parents_first(), std::back_inserter(order_),
                       [&](std::size_t bone) { return is_in_figure[bone]; });
  if (order_.empty()) return;
  mixes_.resize(rig.bones().size());
  turns_.resize(rig.bones().size(), {1, 0, 0, 0});
}

std::vector<ParamId> ClipPlayer::ids() const {
  std::vector<ParamId> ids;
  for (const Clip& clip : clips_) {
    for (const Fit::Lead& lead : clip.fit.leads) {
      for (const std::size_t row : angle_rows) ids.push_back(row_id(lead.bone, row));
      if (lead.length > 0) ids.push_back(row_id(lead.bone, length_row));
    }
    for (const std::size_t root : clip.fit.roots) {
      for (std::size_t i = 0; i < 3; ++i) ids.push_back(row_id(root, x_row + i));
    }
  }
  return ids;
}

void ClipPlayer::add(const Clip& clip, double time_s, double weight, double travel) noexcept {
  if (weight <= 0) return;
  const Fit& fit = clip.fit;
  const Study& study = *fit.study;
  const double frame = (clip.from_s + time_s) / study.capture->frame_s;
  study.sample(frame, placed_);

  for (const Fit::Lead& lead : fit.leads) {
    const glm::dvec3 way = placed_[lead.to].place - placed_[lead.from].place;
    glm::dquat turn = placed_[lead.frame].turn * lead.basis;
    if (lead.from != lead.to) turn = turn_between(turn * glm::dvec3(0, 1, 0), way) * turn;
    Mix& mix = mixes_[lead.bone];
    mix.turn += turn * std::copysign(weight, glm::dot(mix.turn, turn));
    mix.turn_weight += weight;
    if (lead.length == 0) continue;
    mix.length += weight * lead.length * glm::length(way);
    mix.length_weight += weight;
  }

  if (fit.roots.empty()) return;
  const glm::dvec3 anchor = (placed_[fit.anchor[0]].place + placed_[fit.anchor[1]].place) / 2.0;
  const glm::dvec3 ground = glm::mix(study.path_at(frame), study.middle, travel);
  glm::dvec3 shift = fit.scale * (anchor - ground);
  shift.y += fit.rise - fit.scale * study.floor;
  for (const std::size_t root : fit.roots) {
    mixes_[root].shift += weight * shift;
    mixes_[root].shift_weight += weight;
  }
}

void ClipPlayer::write(Values& values) noexcept {
  for (const std::size_t bone : order_) {
    const Mix mix = std::exchange(mixes_[bone], {});
    const int parent = rig_.bones()[bone].parent;
    const bool is_relative =
        parent != navel &&
        as_choice<Joint>(values[param_id("bone.*.joint", bone)]) == Joint::relative;
    const glm::dquat joint = is_relative ? turns_[parent] : glm::dquat(1, 0, 0, 0);
    const Angles own = angles_of(values, bone);

    glm::dquat turn = glm::conjugate(joint) * glm::normalize(mix.turn);
    if (mix.turn_weight < 1) turn = arc_between(turn_of(own), turn, mix.turn_weight);
    if (mix.turn_weight > 0) set_angles(values, bone, angles_for(turn, own));
    turns_[bone] = joint * turn;

    float& length = values[row_id(bone, length_row)];
    length += static_cast<float>((mix.length - mix.length_weight * length) /
                                 std::max(mix.length_weight, 1.0));
    for (int i = 0; i < 3 && mix.shift_weight > 0; ++i)
      values[row_id(bone, x_row + i)] +=
          static_cast<float>(mix.shift[i] / std::max(mix.shift_weight, 1.0));
  }
}

void ClipPlayer::play(const Values& dials, const Instant& now, Values& values) noexcept {
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    const Clip& clip = clips_[i];
    if (!clip.fit.study) continue;
    const auto ids = rig_.params().ids<spec::clip_rows>(i);
    const auto cue = std::exchange(cues_[i], std::nullopt);
    const bool loops = cue || dials[ids["clip.*.loop"]] != 0;
    const double seam_s =
        loops ? std::min<double>(dials[ids["clip.*.seam"]], clip.length_s() / 2) : 0;
    const double period_s = clip.length_s() - seam_s;

    const double beats = dials[ids["clip.*.beats"]];
    const double rate =
        dials[ids["clip.*.speed"]] * (beats > 0 ? period_s / std::max(beats, 0.01) : 1);
    double time_s = dials[ids["clip.*.at"]] +
                    playheads_[i].play(now, dials[ids["clip.*.run"]] != 0, beats > 0, rate);
    if (cue) time_s = cue->phase * period_s;
    time_s = loops ? time_s - period_s * std::floor(time_s / period_s + 1e-12)
                   : std::clamp(time_s, 0.0, period_s);

    const double weight = dials[ids["clip.*.weight"]] * (cue ? cue->weight : 1);
    const double travel = cue ? 0 : dials[ids["clip.*.travel"]];
    const double begun = seam_s > 0 ? smoothstep(static_cast<float>(time_s / seam_s)) : 1;
    add(clip, time_s, weight * begun, travel);
    add(clip, time_s + period_s, weight * (1 - begun), travel);
  }
  write(values);
}

}  // namespace animac
