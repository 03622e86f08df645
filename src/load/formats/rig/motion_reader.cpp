#include "load/formats/rig/motion_reader.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/motion/locomotion/learned_gait.hpp"
#include "core/motion/locomotion/terrain.hpp"
#include "core/motion/solve/chain.hpp"
#include "load/formats/controls/scene_file.hpp"
#include "load/formats/rig/artwork_reader.hpp"
#include "load/formats/rig/joint_reader.hpp"
#include "load/formats/rig/keyframe_reader.hpp"
#include "load/formats/rig/name_table.hpp"

namespace animac {
namespace {

// Drops any bone that descends from another in the list.
std::vector<std::size_t> topmost(const std::vector<std::size_t>& bones, const Rig& rig) {
  std::vector<std::size_t> tops;
  for (const std::size_t bone : bones) {
    if (tops.empty() || !rig.is_in_limb(bone, tops.back())) tops.push_back(bone);
  }
  return tops;
}

std::vector<ParamValue> read_blend(const TomlValue& table, std::size_t number, Rig& rig,
                                   TargetReader& targets) {
  if (table.has("profile") || table.has("art") || table.has("morph")) {
    const auto bone = bone_named(table.required("bone", "\"head\""), rig);
    BlendShape blend_shape{
        bone.value_or(0), {}, read_asset_ref(table["art"]), read_asset_ref(table["morph"])};
    if (table.has("profile")) blend_shape.profile = read_radii(table["profile"]);
    const ArtworkSpec artwork = bone ? rig.bones()[*bone].artwork_spec : ArtworkSpec{};
    if (bone && blend_shape.art && !artwork.art && !artwork.text) {
      table["art"].error("that bone has no line art to change", "give it art = \"FILE\" or text");
    } else if (bone && blend_shape.morph && !artwork.art) {
      table["morph"].error("that bone has no model to change", "give it art = \"FILE\"");
    } else if (bone) {
      rig.set_blend_shape(number, std::move(blend_shape));
    }
  } else {
    table.required("set", "{ \"bone.arm.phi\" = 90 }");
  }

  std::vector<ParamValue> pose = read_settings(table["set"], rig.params(), targets);
  for (auto& [id, value] : pose) {
    const double way = double{value} - rig.rest()[id];
    value = static_cast<float>(rig.params().spec(id).wrap == Wrap::none ? way : centred_deg(way));
  }
  return pose;
}

// Says which bones a clip is for, and returns what their names start with.
std::string select_figure(const TomlValue& table, const Rig& rig, Clip& clip) {
  clip.bones = rig.bones().size();
  std::string prefix;
  if (const auto root = bone_named(table["figure"], rig)) {
    prefix = rig.bones()[*root].name + '.';
    const auto is_in_it = [&](const Bone& bone) { return bone.name.starts_with(prefix); };
    const auto first = std::ranges::find_if(rig.bones(), is_in_it);
    clip.first_bone = first - rig.bones().begin();
    clip.bones = std::find_if_not(first, rig.bones().end(), is_in_it) - first;
    clip.prefix = prefix.size();
    if (clip.bones == 0) table["figure"].error("this is only a bone", "give the name of a [[use]]");
  }
  return prefix;
}

Clip read_clip(const TomlValue& table, const Rig& rig) {
  constexpr auto ups = std::to_array<std::string_view>({"x", "y", "z"});
  Clip clip{.file = read_asset_ref(table.required("file", "\"walk.bvh\"")),
            .animation = read_asset_ref(table["animation"]),
            .up = table["up"].choice(ups),
            .from_s = table["from"].number(0, 1e6).value_or(0),
            .to_s = table["to"].number(0, 1e6).value_or(HUGE_VAL)};
  if (clip.to_s < clip.from_s + 1e-3)
    table["to"].error("this is not after `from`", "make it later");

  const std::string prefix = select_figure(table, rig, clip);
  for (const auto& [name, joint] : table["map"].entries()) {
    const auto found = std::ranges::find(rig.bone_names(), prefix + name);
    if (found == rig.bone_names().end()) {
      joint.error("no bone is named " + in_quotes(prefix + name), "write BONE = \"JOINT\"");
    } else if (const AssetRef ref = read_asset_ref(joint)) {
      clip.map.emplace_back(found - rig.bone_names().begin(), ref);
    }
  }
  return clip;
}

Reach read_reach(const TomlValue& table, const Rig& rig) {
  const auto bone = bone_named(table.required("bone", "\"forearm\""), rig);
  const auto wanted = table["chain"].integer(1, JointChain::max_chain_bones);
  Reach reach{{}, bone_named(table["to"], rig), table["level"].boolean().value_or(false)};
  if (!bone) return reach;

  reach.bones = JointChain::bones_to(rig, *bone, wanted.value_or(2));
  const auto moving = std::ranges::count_if(reach.bones, [&](std::size_t each) {
    return rig.bones()[each].constraints.type != JointConstraints::Type::fixed;
  });
  if (moving < wanted.value_or(1)) {
    table[wanted ? "chain" : "bone"].error(fmt::format("only {} bones that can move lead to {}",
                                                       moving, in_quotes(rig.bones()[*bone].name)),
                                           "shorten the chain, or name a bone farther out");
  }
  if (reach.to && rig.is_in_limb(*reach.to, reach.bones.front()))
    table["to"].error("this moves with the reach, and so can never be met",
                      "name a bone outside it");
  return reach;
}

LookAt read_look(const TomlValue& table, const Rig& rig) {
  constexpr auto axes = std::to_array<std::string_view>({"u", "d", "v"});
  return {bone_named(table.required("bone", "\"head\""), rig).value_or(0),
          bone_named(table["to"], rig), static_cast<int>(table["axis"].choice(axes).value_or(2))};
}

Spring read_spring(const TomlValue& table, const Rig& rig, TargetReader& targets) {
  Spring spring;
  if (table.has("target")) spring.targets = targets.read(table["target"]);
  if (table.has("ball")) spring.balls = topmost(bones_named(table["ball"], rig), rig);
  if (!table.has("target") && !table.has("ball")) table.required("bone", "\"tail*\"");
  if (table.has("bone")) spring.swinging = bones_named(table["bone"], rig);
  return spring;
}

Flock read_flock(const TomlValue& table, const std::string& name, const Rig& rig) {
  const auto seed = table["seed"].integer(0, std::numeric_limits<int>::max());
  return {topmost(bones_named(table.required("bone", "\"bird*\""), rig), rig),
          seed ? static_cast<std::uint32_t>(*seed) : hash_of(name)};
}

Ground read_ground(const TomlValue& table, const Rig& rig) {
  Ground ground;
  ground.height = table["height"].number(0, 1e4).value_or(ground.height);
  ground.size = table["size"].number(1e-3, 1e5).value_or(ground.size);
  ground.seed = table["seed"].integer(0, std::numeric_limits<int>::max()).value_or(1);
  ground.radius = table["radius"].number(1e-3, 1e4).value_or(ground.radius);
  ground.lines = table["lines"].integer(1, max_ground_bones / 2).value_or(3);
  if (const double most = locomotion::steepest_hills * ground.size; ground.height > 1.001 * most)
    table["height"].error("these hills are too steep to walk on",
                          fmt::format("keep it to {:.3g}, or make `size` larger", most));
  if (!table.has("bone")) return ground;
  ground.bones = bones_named(table["bone"], rig);
  if (ground.bones.size() % (2 * ground.lines) != 0 || ground.bones.size() > max_ground_bones) {
    table["bone"].error(
        fmt::format("{} cannot draw {} each way", counted(ground.bones.size(), "bone"),
                    counted(ground.lines, "line")),
        fmt::format("name a multiple of {}, up to {}", 2 * ground.lines, max_ground_bones));
  }
  return ground;
}

std::shared_ptr<const LearnedGait> read_learned_gait(const TomlValue& table, const Rig& rig) {
  LearnedGait gait{.figure = {.file = read_asset_ref(table["network"])},
                   .ground = read_ground(table["ground"], rig),
                   .locks_feet = table["lock"].boolean().value_or(true),
                   .arm_swing = static_cast<float>(table["arm_swing"].number(0, 4).value_or(1))};
  select_figure(table, rig, gait.figure);
  table.reject_key("gait", "a network takes the place of written gaits",
                   "take out one or the other");
  return std::make_shared<const LearnedGait>(std::move(gait));
}

Steer read_steer(const TomlValue& table, const Rig& rig, std::span<const Reach> reaches,
                 TargetReader& targets) {
  const bool is_learned = table.has("network");
  Steer steer{
      bone_named(is_learned ? table["bone"] : table.required("bone", "\"hips\""), rig).value_or(0)};
  for (const TomlValue& foot : table["feet"].list()) {
    const auto reach = member_named(foot, rig.params(), spec::Family::reach);
    // Reaches from parts have not been added yet.
    if (!is_learned && reach && *reach < reaches.size() && !reaches[*reach].bones.empty() &&
        (reaches[*reach].bones.front() == steer.bone ||
         !rig.is_in_limb(reaches[*reach].bones.front(), steer.bone)))
      foot.error("this leg does not hang from the steer's bone",
                 "steer a bone that all of the figure hangs from");
    if (reach && std::ranges::count(steer.feet, *reach) == 0) steer.feet.push_back(*reach);
  }
  if (is_learned) {
    steer.learned = read_learned_gait(table, rig);
    return steer;
  }
  table.reject_key("ground", "written gaits keep to level ground",
                   "give network = \"cmu\" instead");
  for (const TomlValue& gait : table.required("gait", "[{ speed = 0 }, { speed = 1 }]").tables()) {
    const double speed = gait.required("speed", "1").number(0, 100).value_or(0);
    if (steer.gaits.size() == max_gaits)
      throw Error(gait.place(), "there are too many gaits", fmt::format("keep to {}", max_gaits));
    if (!steer.gaits.empty() && speed <= steer.gaits.back().speed)
      gait["speed"].error("this is no faster than the gait before", "put the slowest first");
    steer.gaits.push_back({.speed = speed,
                           .rate_hz = gait["rate"].number(0.01, 5).value_or(1),
                           .stance = gait["stance"].number(0.05, 0.9).value_or(0.6),
                           .lift = gait["lift"].number(0, 1000).value_or(0.1),
                           .keys = read_keys(gait, rig, targets, 1),
                           .clip = member_named(gait["clip"], rig.params(), spec::Family::clip)});
  }
  if (table.has("gait") && steer.gaits.empty())
    table["gait"].error("there is no gait", "add a [[steer.gait]]");
  return steer;
}

}  // namespace

MotionSpec read_motion(const TomlValue& root, Rig& rig, TargetReader& targets) {
  MotionSpec motion{read_keys(root, rig, targets)};
  for (const TomlValue& table : root["blend"].tables())
    motion.poses.push_back(read_blend(table, motion.poses.size(), rig, targets));
  for (const TomlValue& table : root["clip"].tables())
    motion.clips.push_back(read_clip(table, rig));
  for (const TomlValue& table : root["reach"].tables())
    motion.reaches.push_back(read_reach(table, rig));
  for (const TomlValue& table : root["steer"].tables())
    motion.steers.push_back(read_steer(table, rig, motion.reaches, targets));
  for (const TomlValue& table : root["look"].tables())
    motion.looks.push_back(read_look(table, rig));
  for (const TomlValue& table : root["spring"].tables())
    motion.springs.push_back(read_spring(table, rig, targets));
  for (const TomlValue& table : root["flock"].tables())
    motion.flocks.push_back(
        read_flock(table, rig.params().names(spec::Family::flock)[motion.flocks.size()], rig));
  return motion;
}

}  // namespace animac
