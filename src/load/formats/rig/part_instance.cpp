#include "load/formats/rig/part_instance.hpp"

#include "core/motion/locomotion/learned_gait.hpp"
#include "load/formats/rig/param_reader.hpp"
#include "load/resources/installed_font.hpp"

namespace animac {
namespace {

using spec::Family;

constexpr ParamId navel_x = param_id("navel.x");
constexpr double golden_fraction = 0.618034;  // of a cycle, so copies are never in phase

bool is_navel(ParamId id) { return id - navel_x < 3; }

// Effects and notes act on the whole picture, so a file's stay behind with its camera.
bool is_inherited(std::size_t family) {
  const auto kind = static_cast<Family>(family);
  return kind != Family::effect && kind != Family::note;
}

bool uses_navel(const RigFile& part) {
  const auto moves_it = [](const auto& mover) {
    return std::ranges::any_of(mover.targets, is_navel);
  };
  return point_at(part.rig.rest(), navel_x) != glm::dvec3(0) ||
         std::ranges::any_of(moved_ids(part.rig, part.motion), is_navel) ||
         std::ranges::any_of(part.oscillators, moves_it) ||
         std::ranges::any_of(part.followers, moves_it) ||
         std::ranges::any_of(part.rig.modulators(), moves_it);
}

}  // namespace

PartInstance::PartInstance(std::shared_ptr<const RigFile> part, Options options)
    : part_(std::move(part)), options_(std::move(options)), has_navel_(uses_navel(*part_)) {}

void PartInstance::register_names(std::span<NameTable> names) {
  NameTable& bone_names = names[static_cast<std::size_t>(Family::bone)];
  anchor_ = bone_names.in_order().size();
  bone_names.add(options_.name, table());
  if (has_navel_) bone_names.add(options_.name + ".navel", table());
  for (std::size_t family = 0; family < names.size(); ++family) {
    if (!is_inherited(family)) continue;
    first_indices_[family] = names[family].in_order().size();
    for (const std::string& name : part_->rig.params().names(static_cast<Family>(family)))
      names[family].add(options_.name + '.' + name, table());
  }
}

// A mirror takes a bone's axes F to M F M, where M reverses X. These angles give that and leave
// phi as it is, so one knob raises both arms.
PartInstance::ParamMapping PartInstance::mapping_for(const ParamSpec& row) const {
  ParamMapping mapping{.gain = row.unit == Unit::length ? options_.scale : 1};
  const std::string_view field = row.field();
  if (!options_.mirror || row.group() == "warp") return mapping;
  const bool is_turn = row.group() == "bone" && (field == "theta" || field == "twist");
  if (is_turn) mapping.offset = 180;
  if (is_turn || field == "x" || field == "pole_x" || field == "bend_theta" || field == "wring" ||
      field == "heading")
    mapping.gain *= -1;
  return mapping;
}

AssetRef PartInstance::remap(AssetRef file) const {
  if (file) file.text = (options_.folder / file.text).generic_string();
  return file;
}

void PartInstance::add_bones(std::vector<Bone>& bones) const {
  const auto anchor = static_cast<int>(anchor_);
  bones.push_back({options_.name});
  if (has_navel_) bones.push_back({options_.name + ".navel", anchor});
  for (Bone own : part_->rig.bones()) {
    own.name = options_.name + '.' + own.name;
    own.parent =
        own.parent != navel ? static_cast<int>(bone(own.parent)) : anchor + (has_navel_ ? 1 : 0);
    ArtworkSpec& artwork = own.artwork_spec;
    for (AssetRef* file : {&artwork.thickness, &artwork.paint, &artwork.art, &artwork.raster})
      *file = remap(*file);
    if (is_font_file(artwork.font.text)) artwork.font = remap(artwork.font);
    if (artwork.weights.text != "auto" && artwork.weights.text != "own")
      artwork.weights = remap(artwork.weights);
    for (Limit& limit : own.constraints.limits) {
      const ParamMapping mapping = mapping_for(spec::bone_rows[limit.row]);
      const double one = mapping.apply(limit.min), other = mapping.apply(limit.max);
      limit = {limit.row, std::min(one, other), std::max(one, other)};
    }
    bones.push_back(std::move(own));
  }
}

void PartInstance::set_values(Rig& rig) {
  const Rig& own = part_->rig;
  mappings_.resize(own.params().size());
  for (ParamId i = 0; i < 3 && has_navel_; ++i)
    (mappings_[navel_x + i] = mapping_for(own.params().spec(navel_x + i))).id =
        row_id(anchor_ + 1, x_row + i);
  for (std::size_t family = 0; family < spec::families.size(); ++family) {
    if (!is_inherited(family)) continue;
    const std::span<const ParamSpec> rows = spec::families[family];
    const auto kind = static_cast<Family>(family);
    for (std::size_t i = 0; i < own.params().names(kind).size() * rows.size(); ++i) {
      ParamMapping& mapping = mappings_[own.params().first_of(kind) + i] =
          mapping_for(rows[i % rows.size()]);
      mapping.id = rig.params().first_of(kind) + first_indices_[family] * rows.size() + i;
    }
  }

  // Positions that are not relative to a bone are shifted by the anchor's offset.
  const glm::dvec3 offset = point_at(rig.rest(), row_id(anchor_, x_row));
  for (ParamId id = 0; id < mappings_.size(); ++id) {
    ParamMapping& mapping = mappings_[id];
    const ParamSpec& row = own.params().spec(id);
    if (row.path == "spring.*.floor") mapping.offset = offset.y;
    if (row.group() == "flock" && row.field().size() == 1)
      mapping.offset = offset[row.field()[0] - 'x'];
    if (row.path == "oscillator.*.phase") mapping.offset = 360 * golden_fraction * options_.copy;
    if (row.path == "clip.*.at") mapping.offset = golden_fraction * options_.copy;
    if (mapping.id) rig.set_rest(*mapping.id, mapping.apply(own.rest()[id]));
  }

  const auto follow_parent = [&](std::size_t each) {
    rig.set_rest(param_id("bone.*.joint", each), static_cast<double>(Joint::relative));
  };
  if (has_navel_) follow_parent(anchor_ + 1);
  for (std::size_t i = 0; i < own.bones().size(); ++i) {
    if (own.bones()[i].parent == navel) follow_parent(bone(i));
  }

  for (std::size_t i = 0; i < own.warped_bones().size(); ++i)
    rig.set_warped_bone(first(Family::warp) + i, bone(own.warped_bones()[i]));
  for (std::size_t i = 0; Modulator modulator : own.modulators()) {
    retarget(modulator.targets);
    rig.set_modulator(first(Family::modulator) + i++, std::move(modulator));
  }
  for (std::size_t i = 0; const auto& [shaped, profile, art, morph] : own.blend_shapes())
    rig.set_blend_shape(first(Family::blend) + i++, {bone(shaped), profile, remap(art), morph});
}

std::vector<std::size_t> PartInstance::bones(std::vector<std::size_t> own) const {
  for (std::size_t& each : own) each = bone(each);
  return own;
}

// Drops targets such as the camera and the light, which only the top-level rig may move.
void PartInstance::retarget(std::vector<ParamId>& targets, std::vector<float>* gains) const {
  std::vector<ParamId> kept;
  std::vector<float> kept_gains;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const ParamMapping& mapping = mappings_[targets[i]];
    if (!mapping.id) continue;
    kept.push_back(*mapping.id);
    kept_gains.push_back(static_cast<float>(mapping.gain) *
                         (gains != nullptr && !gains->empty() ? (*gains)[i] : 1));
  }
  targets = std::move(kept);
  if (gains != nullptr) *gains = std::move(kept_gains);
}

Keyframes PartInstance::remap(const Keyframes& keys, const Rig& rig) const {
  std::vector<Track> tracks;
  for (Track track : keys.tracks()) {
    const ParamMapping& mapping = mappings_[track.id];
    if (!mapping.id) continue;
    track.id = *mapping.id;
    for (Key& key : track.keys) key.value = mapping.apply(key.value);
    tracks.push_back(std::move(track));
  }
  return {rig, std::move(tracks)};
}

void PartInstance::add_solvers(const Rig& rig, MotionSpec& motion) const {
  const MotionSpec& own = part_->motion;
  const auto to = [this](std::optional<std::size_t> end) { return end ? bone(*end) : anchor_; };
  for (const Reach& reach : own.reaches)
    motion.reaches.push_back({bones(reach.bones), to(reach.to), reach.level});
  for (const LookAt& look : own.looks)
    motion.looks.push_back({bone(look.bone), to(look.to), look.axis});
  for (const Flock& flock : own.flocks)
    motion.flocks.push_back({bones(flock.bones), flock.seed + options_.copy});
  for (const Spring& spring : own.springs)
    retarget(motion.springs
                 .emplace_back(Spring{spring.targets, bones(spring.balls), bones(spring.swinging)})
                 .targets);
  for (Steer steer : own.steers) {
    steer.bone = bone(steer.bone);
    for (std::size_t& foot : steer.feet) foot += first(Family::reach);
    for (Gait& gait : steer.gaits) {
      gait.speed *= options_.scale;
      gait.lift *= options_.scale;
      gait.keys = remap(gait.keys, rig);
      if (gait.clip) *gait.clip += first(Family::clip);
    }
    if (steer.learned) {
      LearnedGait gait = *steer.learned;
      if (!is_shipped_network(gait.figure.file)) gait.figure.file = remap(gait.figure.file);
      gait.figure.first_bone = bone(gait.figure.first_bone);
      gait.figure.prefix += options_.name.size() + 1;
      gait.ground.bones = bones(gait.ground.bones);
      for (double* length : {&gait.ground.height, &gait.ground.size, &gait.ground.radius})
        *length *= options_.scale;
      steer.learned = std::make_shared<const LearnedGait>(std::move(gait));
    }
    motion.steers.push_back(std::move(steer));
  }
}

void PartInstance::add_motion(RigFile& into) const {
  for (Oscillator oscillator : part_->oscillators) {
    retarget(oscillator.targets, &oscillator.gains);
    oscillator.seed += options_.copy;
    into.oscillators.push_back(std::move(oscillator));
  }
  for (Follower follower : part_->followers) {
    retarget(follower.targets, &follower.gains);
    into.followers.push_back(std::move(follower));
  }

  const MotionSpec& own = part_->motion;
  const Values& rest = part_->rig.rest();
  std::vector<PartKeys> all_keys = own.part_keys;
  all_keys.push_back({own.keys, cycle_of(own.keys, rest)});
  for (const auto& [keys, cycle, speed, lead] : all_keys) {
    if (keys.empty()) continue;
    into.motion.part_keys.push_back({remap(keys, into.rig), cycle,
                                     speed * rest[param_id("keys.speed")],
                                     lead + cycle.length * golden_fraction * options_.copy});
  }
  for (const std::vector<ParamValue>& pose : own.poses) {
    std::vector<ParamValue>& kept = into.motion.poses.emplace_back();
    for (const auto [id, way] : pose) {
      if (const ParamMapping& mapping = mappings_[id]; mapping.id)
        kept.push_back({*mapping.id, static_cast<float>(mapping.gain * way)});
    }
  }
  for (Clip clip : own.clips) {
    clip.file = remap(clip.file);
    clip.first_bone = bone(clip.first_bone);
    clip.prefix += options_.name.size() + 1;
    for (auto& [led, joint] : clip.map) led = bone(led);
    into.motion.clips.push_back(std::move(clip));
  }
  add_solvers(into.rig, into.motion);
}

}  // namespace animac
