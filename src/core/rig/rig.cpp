#include "core/rig/rig.hpp"

#include <algorithm>
#include <utility>

#include "core/base/diagnostic.hpp"

namespace animac {
namespace {

MemberNames with_bones(MemberNames member_names, const std::vector<Bone>& bones) {
  std::vector<std::string>& names = member_names[spec::Family::bone];
  names.resize(bones.size());
  std::ranges::transform(bones, names.begin(), &Bone::name);
  return member_names;
}

// Leaves out any bone that does not lead back to the navel.
std::vector<std::size_t> depth_first(const std::vector<Bone>& bones) {
  std::vector<std::vector<std::size_t>> children(bones.size());
  std::vector<std::size_t> waiting;
  for (std::size_t i = bones.size(); i-- > 0;) {
    const auto parent = static_cast<std::size_t>(bones[i].parent);
    if (bones[i].parent == navel) waiting.push_back(i);
    if (parent < bones.size()) children[parent].push_back(i);
  }
  std::vector<std::size_t> order;
  while (!waiting.empty()) {
    const std::size_t bone = waiting.back();
    waiting.pop_back();
    order.push_back(bone);
    waiting.insert(waiting.end(), children[bone].begin(), children[bone].end());
  }
  return order;
}

}  // namespace

Rig::Rig(std::vector<Bone> bones, std::vector<std::string> oscillator_names,
         std::vector<std::string> follower_names)
    : Rig(ParamTable({}, std::move(oscillator_names), std::move(follower_names)).member_names(),
          std::move(bones)) {}

Rig::Rig(MemberNames others, std::vector<Bone> bones)
    : bones_(std::move(bones)),
      parents_first_(depth_first(bones_)),
      limbs_(bones_.size()),
      params_(with_bones(std::move(others), bones_)),
      rest_(params_.defaults()),
      artwork_(bones_.size()),
      warped_bones_(params_.names(spec::Family::warp).size()),
      modulators_(params_.names(spec::Family::modulator).size()),
      blend_shapes_(params_.names(spec::Family::blend).size()),
      effects_(params_.names(spec::Family::effect).size()) {
  if (parents_first_.size() != bones_.size()) {
    throw Error("a bone does not lead back to the navel", "check where each bone is from");
  }
  for (std::size_t place = bones_.size(); place-- > 0;) {
    const std::size_t bone = parents_first_[place];
    const Limb limb = limbs_[bone] = {place, std::max(limbs_[bone].end, place + 1)};
    if (const int parent = bones_[bone].parent; parent != navel)
      limbs_[parent].end = std::max(limbs_[parent].end, limb.end);
  }
  for (Bone& bone : bones_) {
    if (bone.profile.size() < 2) bone.profile.assign(2, bone.profile.empty() ? 1 : bone.profile[0]);
  }
}

}  // namespace animac
