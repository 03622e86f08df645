#include "app/edit/movers.hpp"

#include <fmt/format.h>

#include "core/rig/effect_kinds.hpp"

namespace animac {

std::optional<Mover> owner_of(const ParamTable& params, ParamId id) {
  using enum spec::Family;
  for (const spec::Family family : {oscillator, follower, spring, reach, clip}) {
    if (params.spec(id).group() == spec::families[static_cast<std::size_t>(family)][0].group())
      return Mover{family, params.member_of(id)};
  }
  return std::nullopt;
}

std::string path_of(const ParamTable& params, Mover mover) {
  return fmt::format("{}.{}", spec::families[static_cast<std::size_t>(mover.family)][0].group(),
                     params.names(mover.family)[mover.index]);
}

// A program that is held still has its movers' names, but no springs or reaches.
std::span<const ParamId> Movers::targets_of(Mover mover) const {
  if (mover.family == spec::Family::oscillator) return oscillators[mover.index].targets;
  if (mover.family == spec::Family::follower) return followers[mover.index].targets;
  if (mover.family == spec::Family::spring && mover.index < motion.springs.size())
    return motion.springs[mover.index].targets;
  return {};
}

std::span<const std::size_t> Movers::bones_of(Mover mover) const {
  if (mover.family == spec::Family::reach && mover.index < motion.reaches.size())
    return motion.reaches[mover.index].bones;
  if (mover.family != spec::Family::spring || mover.index >= motion.springs.size()) return {};
  const Spring& spring = motion.springs[mover.index];
  return spring.swinging.empty() ? spring.balls : spring.swinging;
}

std::vector<Mover> Movers::acting_on(ParamId id) const {
  using spec::Family;
  const ParamTable& params = rig.params();
  const std::optional<std::size_t> bone = params.bone_of(id);
  const auto is_in_limb = [&](std::size_t root) { return bone && rig.is_in_limb(*bone, root); };
  // A reach carries the hand beyond it, and is carried by what moves its target.
  const auto moves_reach = [&](Mover mover) {
    return mover.family == Family::reach && std::ranges::any_of(bones_of(mover), is_in_limb);
  };
  const auto moves_it = [&](ParamId target) {
    const std::optional<Mover> owner = bone ? owner_of(params, target) : std::nullopt;
    return target == id || (owner && moves_reach(*owner));
  };

  std::vector<Mover> found;
  for (std::size_t i = 0; i < motion.clips.size() && bone; ++i) {
    if (*bone - motion.clips[i].first_bone < motion.clips[i].bones)
      found.push_back({Family::clip, i});
  }
  for (const Family family :
       {Family::reach, Family::spring, Family::oscillator, Family::follower}) {
    for (Mover mover{family, 0}; mover.index < params.names(family).size(); ++mover.index) {
      if (moves_reach(mover) || std::ranges::any_of(targets_of(mover), moves_it) ||
          (bone && std::ranges::count(bones_of(mover), *bone) > 0))
        found.push_back(mover);
    }
  }
  return found;
}

Range Movers::swing_of(ParamId id, const Values& values) const {
  Range swing{0, 0};
  const auto add = [&](const auto& mover, ParamId depth, bool goes_both_ways) {
    const auto target = std::ranges::find(mover.targets, id);
    if (target == mover.targets.end()) return;
    const float most =
        values[depth] * (mover.gains.empty() ? 1 : mover.gains[target - mover.targets.begin()]);
    swing.min += goes_both_ways ? -std::abs(most) : std::min(most, 0.0F);
    swing.max += goes_both_ways ? std::abs(most) : std::max(most, 0.0F);
  };
  for (std::size_t i = 0; i < oscillators.size(); ++i)
    add(oscillators[i], rig.params().id("oscillator.*.depth", i), true);
  for (std::size_t i = 0; i < followers.size(); ++i) {
    add(followers[i], rig.params().follower_id("follower.*.depth", i),
        followers[i].note_signal == &NoteSignals::octaves);
  }
  return swing;
}

ParamSpec Movers::knob_spec(ParamId id) const {
  const auto own_spec = [this](ParamId of) {
    ParamSpec row = rig.params().spec(of);
    if (const EffectField* field = effect_field(rig, of)) {
      row.default_value = field->default_value;
      row.travel = field->travel;
    }
    return row;
  };
  const auto moved_by_depth = [this](ParamId of) -> std::optional<ParamId> {
    const std::optional<Mover> owner =
        rig.params().spec(of).field() == "depth" ? owner_of(rig.params(), of) : std::nullopt;
    if (!owner || targets_of(*owner).empty()) return std::nullopt;
    return targets_of(*owner).front();
  };

  // A depth may move another depth, and that may even be the first again.
  constexpr int longest_chain = 8;
  ParamId moved = id;
  for (int i = 0; i < longest_chain; ++i) {
    const std::optional<ParamId> next = moved_by_depth(moved);
    if (!next) break;
    moved = *next;
  }
  ParamSpec row = own_spec(id);
  if (moved == id) return row;
  const ParamSpec target = own_spec(moved);
  const float span = target.travel.max - target.travel.min;
  const bool is_one_way = row.group() == "follower" && target.kind != Kind::angle;
  row.unit = target.unit == Unit::beats ? Unit::none : target.unit;
  row.travel = is_one_way ? Range{-span, span} : Range{-span / 2, span / 2};
  return row;
}

const EffectField* effect_field(const Rig& rig, ParamId id) {
  const ParamSpec& row = rig.params().spec(id);
  if (row.group() != "effect") return nullptr;
  for (const EffectField& field : spec_of(rig.effects()[rig.params().member_of(id)].kind).fields) {
    if (field.row().path == row.path) return &field;
  }
  return nullptr;
}

float nearest_musical_beats(float beats) {
  constexpr auto lengths =
      std::to_array<float>({0, 0.25F, 0.5F, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64});
  if (beats > lengths.back()) return 16 * std::round(beats / 16);
  return std::ranges::min(lengths, {}, [&](float length) { return std::abs(length - beats); });
}

}  // namespace animac
