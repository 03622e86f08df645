#include "core/motion/live/body_player.hpp"

#include "core/motion/live/human_figures.hpp"
#include "core/motion/locomotion/learned_gait.hpp"

namespace animac {
namespace {

// Unlike `partial_rotation`, this may go the long way round.
glm::dquat share_of_turn(const glm::dquat& turn, double share) noexcept {
  const glm::dvec3 axis(turn.x, turn.y, turn.z);
  const double half = share * std::atan2(glm::length(axis), turn.w);
  return glm::normalize(glm::dquat(std::cos(half), std::sin(half) * unit_or_zero(axis)));
}

}  // namespace

BodyPlayer::BodyPlayer(LiveBodies& bodies, const Rig& rig, const MotionSpec& motion,
                       std::span<const std::shared_ptr<const Character>> characters)
    : bodies_(bodies),
      rig_(rig),
      motion_(motion),
      clips_(human_figures(rig, characters)),
      tracked_(rig.rest()),
      bone_shares_(rig.bones().size(), 1),
      solver_weights_(rig.params().size(), 1) {
  for (const Clip& clip : clips_) add_figure(clip);
}

// A bone that is not mapped goes with the limb that hangs from it, or with the trunk if several do.
void BodyPlayer::add_figure(const Clip& clip) {
  const std::string prefix =
      clip.prefix > 0 ? rig_.bones()[clip.first_bone].name.substr(0, clip.prefix) : "";
  Figure& figure = figures_.emplace_back(Figure{{rig_, {&clip, 1}}, {rig_, prefix}});
  constexpr std::size_t no_part = body_parts;
  std::vector<std::size_t> mapped(rig_.bones().size(), no_part), below = mapped;
  for (const Retarget::BoneMap& bone_map : clip.fit.bone_maps)
    mapped[bone_map.bone] = humanoid::joints[bone_map.frame].part;
  for (std::size_t i = mapped.size(); i-- > 0;) {
    const std::size_t bone = rig_.parents_first()[i];
    const std::size_t part = mapped[bone] != no_part ? mapped[bone] : below[bone];
    if (part == no_part || bone - clip.first_bone >= clip.bones) continue;
    figure.bones.push_back({bone, static_cast<BodyPart>(part)});
    figure.bones.back().last_gaps.fill({1, 0, 0, 0});
    if (const int parent = rig_.bones()[bone].parent; parent != navel) {
      below[parent] =
          below[parent] == no_part || below[parent] == part ? part : std::size_t{trunk_part};
    } else {
      figure.hangs_from_navel = true;
    }
  }
}

void BodyPlayer::advance(double step_s) noexcept ANIMAC_NONBLOCKING {
  for (LiveBody& body : bodies_) body.advance(step_s);
}

void BodyPlayer::play(bool has_tape, std::span<const ParamValue> unmodulated,
                      Values& values) noexcept ANIMAC_NONBLOCKING {
  std::ranges::fill(bone_shares_, 1);
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    if (!has_tape || bodies_[i].settings().parts.all()) play_body(i, unmodulated, values);
  }
  yield_solvers(values);
}

void BodyPlayer::play_over_tape(Values& values) noexcept ANIMAC_NONBLOCKING {
  std::ranges::fill(bone_shares_, 1);
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    if (!bodies_[i].settings().parts.all()) play_body(i, {}, values);
  }
  for (std::size_t bone = 0; bone < bone_shares_.size(); ++bone) {
    if (bone_shares_[bone] < 1) apply_limits(rig_, bone, values);
  }
  yield_solvers(values);
}

void BodyPlayer::play_body(std::size_t number, std::span<const ParamValue> unmodulated,
                           Values& values) noexcept {
  const LiveBody& body = bodies_[number];
  if (body.settings().figure >= figures_.size()) return;
  Figure& figure = figures_[body.settings().figure];
  if (body.is_idle()) {
    for (DrivenBone& driven : figure.bones) driven.last_gaps[number] = {1, 0, 0, 0};
    return;
  }
  figure.face.apply(body.face(), body.weight(face_part), values);
  if (figure.bones.empty()) return;

  for (const DrivenBone& driven : figure.bones) {
    const ParamId first = row_id(driven.bone, 0);
    std::copy_n(rig_.rest().begin() + first, spec::bone_rows.size(), tracked_.begin() + first);
    const ParamId joint = param_id("bone.*.joint", driven.bone);
    tracked_[joint] = values[joint];
  }
  figure.clip.play_frame(body.placed(), tracked_);

  // Whatever plays the legs also says where the figure stands.
  const double travel =
      std::min({body.weight(trunk_part), body.weight(left_leg_part), body.weight(right_leg_part)});
  for (auto& [bone, part, last_gaps] : figure.bones) {
    const double weight = body.weight(part);
    const Angles own = angles_of(values, bone);
    glm::dquat gap = glm::conjugate(quaternion_of(own)) * quaternion_of(angles_of(tracked_, bone));
    // Once a fade has begun it keeps to one way round, or it would flip at half a turn.
    if (glm::dot(gap, last_gaps[number]) < 0) gap = -gap;
    last_gaps[number] = weight > 0 && weight < 1 ? gap : glm::dquat(1, 0, 0, 0);
    if (weight == 0) continue;
    set_angles(values, bone, angles_for(quaternion_of(own) * share_of_turn(gap, weight), own));
    bone_shares_[bone] *= static_cast<float>(1 - weight);
    for (ParamId id = row_id(bone, x_row); id < row_id(bone, x_row + 3); ++id) {
      values[id] = std::lerp(values[id], tracked_[id],
                             static_cast<float>(part == trunk_part ? travel : weight));
    }
  }
  for (const auto [id, value] : unmodulated) {
    if (figure.hangs_from_navel && id - param_id("navel.x") < 3)
      values[id] = std::lerp(values[id], value, static_cast<float>(travel));
  }
}

void BodyPlayer::yield_solvers(Values& values) noexcept {
  const ParamTable& params = rig_.params();
  for (std::size_t i = 0; i < motion_.reaches.size(); ++i) {
    values[params.ids<spec::reach_rows>(i)["reach.*.weight"]] *=
        bone_shares_[motion_.reaches[i].bones.back()];
  }
  for (std::size_t i = 0; i < motion_.looks.size(); ++i)
    values[params.ids<spec::look_rows>(i)["look.*.weight"]] *= bone_shares_[motion_.looks[i].bone];
  for (const Steer& steer : motion_.steers) {
    float share = steer.feet.empty() ? 1 : 0;
    for (const std::size_t foot : steer.feet)
      share = std::max(share, bone_shares_[motion_.reaches[foot].bones.back()]);
    if (steer.learned && steer.learned->network) {
      share = 0;
      for (const LearnedGait::Leg& leg : steer.learned->legs) {
        const std::size_t shin = leg.bones.back();
        share = std::max(share, solver_weights_[row_id(shin, twist_row)] = bone_shares_[shin]);
      }
    }
    solver_weights_[row_id(steer.bone, x_row)] = share;
  }
}

}  // namespace animac
