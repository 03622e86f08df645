#include "core/motion/live/face_map.hpp"

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"

namespace animac {
namespace {

struct FaceStandIn {
  std::string_view name;
  float gain = 0;
};

// One expression, as VRM 0, VRM 1, ARKit and VRoid's morph targets name it. A figure that lacks it
// shows it with others.
struct FaceExpression {
  std::array<std::string_view, 4> names;
  std::array<FaceStandIn, 2> stand_ins{};
};

constexpr auto face_expressions = std::to_array<FaceExpression>({
    {{"a", "aa", "jawopen", "fclmtha"}, {{{"o", 1}}}},
    {{"i", "ih", "fclmthi"}, {{{"a", 0.2F}}}},
    {{"u", "ou", "mouthpucker", "fclmthu"}, {{{"o", 0.5F}, {"a", 0.2F}}}},
    {{"e", "ee", "fclmthe"}, {{{"a", 0.5F}, {"i", 0.5F}}}},
    {{"o", "oh", "mouthfunnel", "fclmtho"}, {{{"a", 0.8F}}}},
    {{"blink", "fcleyeclose"}, {{{"blinkl", 1}, {"blinkr", 1}}}},
    {{"blinkl", "blinkleft", "eyeblinkleft", "fcleyeclosel"}, {{{"blink", 0.5F}}}},
    {{"blinkr", "blinkright", "eyeblinkright", "fcleyecloser"}, {{{"blink", 0.5F}}}},
    {{"joy", "happy", "fclalljoy"}},
    {{"angry", "fclallangry"}},
    {{"sorrow", "sad", "fclallsorrow"}},
    {{"fun", "relaxed", "fclallfun"}},
    {{"surprised", "fclallsurprised"}, {{{"browinnerup", 1}}}},
});

struct FaceWarp {
  std::string_view warp;
  WarpParam param;
  std::string_view name;
  float way;
};

constexpr auto face_warps = std::to_array<FaceWarp>({
    {"mouth", "warp.*.stretch_y", "a", 12},
    {"mouth", "warp.*.stretch_x", "i", 0.4F},
    {"eyes", "warp.*.stretch_y", "blink", -0.75F},
    {"brows", "warp.*.move_y", "browinnerup", 0.03F},
});

// VRoid puts the mesh's name before a morph target's.
std::string plain_face_name(std::string_view name) {
  std::string plain = lower_case(name);
  if (const std::size_t start = plain.find("fcl_"); start != plain.npos) plain.erase(0, start);
  std::erase_if(plain,
                [](char c) { return std::string_view(" _.-").find(c) != std::string::npos; });
  return plain;
}

}  // namespace

std::uint32_t face_key(std::string_view name) { return hash_of(plain_face_name(name)); }

std::uint32_t twin_face_key(std::string_view name) {
  using Swap = std::pair<std::string_view, std::string_view>;
  std::string lower = lower_case(name);
  for (const auto& [from, to] :
       {Swap{"left", "right"}, Swap{"right", "left"}, Swap{"_l", "_r"}, Swap{"_r", "_l"}}) {
    if (lower.ends_with(from))
      return face_key(lower.replace(lower.size() - from.size(), from.size(), to));
  }
  return face_key(name);
}

FaceMap::FaceMap(const Rig& rig, std::string_view prefix) {
  const ParamTable& params = rig.params();
  for (std::size_t i = 0; const std::string& name : params.names(spec::Family::blend)) {
    const ParamId id = params.ids<spec::blend_rows>(i++).first;
    if (name.starts_with(prefix))
      targets_.push_back({face_key(name.substr(prefix.size())), id, 0, 1});
  }
  for (std::size_t i = 0; const std::string& name : params.names(spec::Family::warp)) {
    for (const FaceWarp& warp : face_warps) {
      if (!name.starts_with(prefix) || name.substr(prefix.size()) != warp.warp) continue;
      const ParamId id = params.warp_id(warp.param, i);
      const float rest = rig.rest()[id];
      targets_.push_back(
          {face_key(warp.name), id, rest, params.spec(id).constrain(rest + warp.way)});
    }
    ++i;
  }
  for (std::size_t i = 0; i < targets_.size(); ++i) links_.push_back({targets_[i].key, i, 1});
  link_expressions();
  std::ranges::sort(links_, {}, &Link::key);
}

void FaceMap::link_expressions() {
  const auto target_named = [this](std::string_view name) -> std::size_t {
    return std::ranges::find(targets_, face_key(name), &Target::key) - targets_.begin();
  };
  // By any name of the expression that has this one first.
  const auto target_for = [&](std::string_view first) {
    std::size_t target = target_named(first);
    for (const FaceExpression& expression : face_expressions) {
      for (const std::string_view name : expression.names) {
        if (expression.names[0] == first && !name.empty())
          target = std::min(target, target_named(name));
      }
    }
    return target;
  };
  const std::size_t none = targets_.size();
  for (const FaceExpression& expression : face_expressions) {
    const std::size_t own = target_for(expression.names[0]);
    for (const std::string_view name : expression.names) {
      if (name.empty() || target_named(name) != none) continue;
      if (own != none) links_.push_back({face_key(name), own, 1});
      for (const auto& [other, gain] : expression.stand_ins) {
        if (own == none && gain > 0 && target_for(other) != none)
          links_.push_back({face_key(name), target_for(other), gain});
      }
    }
  }
}

void FaceMap::apply(std::span<const TrackedPose::FaceValue> face, double weight,
                    Values& values) noexcept {
  for (const TrackedPose::FaceValue& sent : face) {
    for (const Link& link : std::ranges::equal_range(links_, sent.key, {}, &Link::key)) {
      targets_[link.target].sum += link.gain * sent.value;
      targets_[link.target].is_heard = true;
    }
  }
  for (Target& target : targets_) {
    if (!std::exchange(target.is_heard, false)) continue;
    const float goal = std::lerp(target.least, target.most, std::min(target.sum, 1.0F));
    values[target.id] = std::lerp(values[target.id], goal, static_cast<float>(weight));
    target.sum = 0;
  }
}

}  // namespace animac
