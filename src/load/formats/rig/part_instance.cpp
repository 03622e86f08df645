#include "load/formats/rig/part_instance.hpp"

#include "load/formats/rig/param_reader.hpp"

namespace animac {
namespace {

using spec::Family;

constexpr ParamId navel_x = param_id("navel.x");
constexpr double golden_share = 0.618034;  // of a cycle: copies are then never in step

bool is_navel(ParamId id) { return id - navel_x < 3; }

bool uses_navel(const RigFile& part) {
  const auto moves_it = [](const auto& mover) {
    return std::ranges::any_of(mover.targets, is_navel);
  };
  return point_at(part.rig.rest(), navel_x) != glm::dvec3(0) ||
         std::ranges::any_of(moved_ids(part.rig, part.moves), is_navel) ||
         std::ranges::any_of(part.oscillators, moves_it) ||
         std::ranges::any_of(part.followers, moves_it) ||
         std::ranges::any_of(part.rig.modulators(), moves_it);
}

}  // namespace

Graft::Graft(std::shared_ptr<const RigFile> part, Placing placing)
    : part_(std::move(part)), placing_(std::move(placing)), has_navel_(uses_navel(*part_)) {}

void Graft::enrol(std::span<Names> names) {
  Names& bone_names = names[static_cast<std::size_t>(Family::bone)];
  anchor_ = bone_names.in_order().size();
  bone_names.add(placing_.name, table());
  if (has_navel_) bone_names.add(placing_.name + ".navel", table());
  for (std::size_t family = 0; family < names.size(); ++family) {
    firsts_[family] = names[family].in_order().size();
    for (const std::string& name : part_->rig.params().names(static_cast<Family>(family)))
      names[family].add(placing_.name + '.' + name, table());
  }
}

// A mirror takes a bone's axes F to M F M, where M reverses X. These angles give that and leave
// phi as it is, so one knob raises both arms.
Graft::Image Graft::image_of(const ParamSpec& row) const {
  Image image{.gain = row.unit == Unit::length ? placing_.scale : 1};
  const std::string_view field = row.field();
  if (!placing_.mirror || row.group() == "warp") return image;
  const bool is_turn = row.group() == "bone" && (field == "theta" || field == "twist");
  if (is_turn) image.offset = 180;
  if (is_turn || field == "x" || field == "pole_x" || field == "bend_theta" || field == "wring" ||
      field == "heading")
    image.gain *= -1;
  return image;
}

Citation Graft::moved(Citation file) const {
  if (file) file.text = (placing_.folder / file.text).generic_string();
  return file;
}

void Graft::add_bones(std::vector<Bone>& bones) const {
  const auto anchor = static_cast<int>(anchor_);
  bones.push_back({placing_.name});
  if (has_navel_) bones.push_back({placing_.name + ".navel", anchor});
  for (Bone own : part_->rig.bones()) {
    own.name = placing_.name + '.' + own.name;
    own.parent =
        own.parent != navel ? static_cast<int>(bone(own.parent)) : anchor + (has_navel_ ? 1 : 0);
    Wardrobe& worn = own.wardrobe;
    for (Citation* file : {&worn.thickness, &worn.paint, &worn.art, &worn.raster})
      *file = moved(*file);
    if (worn.weights.text != "auto") worn.weights = moved(worn.weights);
    for (Limit& limit : own.freedom.limits) {
      const Image image = image_of(spec::bone_rows[limit.row]);
      const double one = image.of(limit.min), other = image.of(limit.max);
      limit = {limit.row, std::min(one, other), std::max(one, other)};
    }
    bones.push_back(std::move(own));
  }
}

void Graft::set_values(Rig& rig) {
  const Rig& own = part_->rig;
  images_.resize(own.params().size());
  for (ParamId i = 0; i < 3 && has_navel_; ++i)
    (images_[navel_x + i] = image_of(own.params().spec(navel_x + i))).id =
        row_id(anchor_ + 1, x_row + i);
  for (std::size_t family = 0; family < spec::families.size(); ++family) {
    const std::span<const ParamSpec> rows = spec::families[family];
    const auto kind = static_cast<Family>(family);
    for (std::size_t i = 0; i < own.params().names(kind).size() * rows.size(); ++i) {
      Image& image = images_[own.params().first_of(kind) + i] = image_of(rows[i % rows.size()]);
      image.id = rig.params().first_of(kind) + firsts_[family] * rows.size() + i;
    }
  }

  // What is not measured from a bone goes with it as far as its own offset does.
  const glm::dvec3 offset = point_at(rig.rest(), row_id(anchor_, x_row));
  for (ParamId id = 0; id < images_.size(); ++id) {
    Image& image = images_[id];
    const ParamSpec& row = own.params().spec(id);
    if (row.path == "spring.*.floor") image.offset = offset.y;
    if (row.group() == "flock" && row.field().size() == 1)
      image.offset = offset[row.field()[0] - 'x'];
    if (row.path == "oscillator.*.phase") image.offset = 360 * golden_share * placing_.copy;
    if (row.path == "clip.*.at") image.offset = golden_share * placing_.copy;
    if (image.id) rig.set_rest(*image.id, image.of(own.rest()[id]));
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
  for (std::size_t i = 0; const auto& [shaped, profile, art] : own.likenesses())
    rig.set_likeness(first(Family::blend) + i++, {bone(shaped), profile, moved(art)});
}

std::vector<std::size_t> Graft::bones(std::vector<std::size_t> own) const {
  for (std::size_t& each : own) each = bone(each);
  return own;
}

// The camera and the light are the rig's, and not a part's, to move.
void Graft::retarget(std::vector<ParamId>& targets, std::vector<float>* gains) const {
  std::vector<ParamId> kept;
  std::vector<float> kept_gains;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Image& image = images_[targets[i]];
    if (!image.id) continue;
    kept.push_back(*image.id);
    kept_gains.push_back(static_cast<float>(image.gain) *
                         (gains != nullptr && !gains->empty() ? (*gains)[i] : 1));
  }
  targets = std::move(kept);
  if (gains != nullptr) *gains = std::move(kept_gains);
}

Keyframes Graft::moved(const Keyframes& keys, const Rig& rig) const {
  std::vector<Track> tracks;
  for (Track track : keys.tracks()) {
    const Image& image = images_[track.id];
    if (!image.id) continue;
    track.id = *image.id;
    for (Key& key : track.keys) key.value = image.of(key.value);
    tracks.push_back(std::move(track));
  }
  return {rig, std::move(tracks)};
}

void Graft::add_solvers(const Rig& rig, Moves& moves) const {
  const Moves& own = part_->moves;
  const auto to = [this](std::optional<std::size_t> end) { return end ? bone(*end) : anchor_; };
  for (const Reach& reach : own.reaches)
    moves.reaches.push_back({bones(reach.bones), to(reach.to), reach.level});
  for (const Gaze& look : own.looks)
    moves.looks.push_back({bone(look.bone), to(look.to), look.axis});
  for (const Flock& flock : own.flocks)
    moves.flocks.push_back({bones(flock.bones), flock.seed + placing_.copy});
  for (const Spring& spring : own.springs)
    retarget(moves.springs
                 .emplace_back(Spring{spring.targets, bones(spring.balls), bones(spring.swinging)})
                 .targets);
  for (Steer steer : own.steers) {
    steer.bone = bone(steer.bone);
    for (std::size_t& foot : steer.feet) foot += first(Family::reach);
    for (Gait& gait : steer.gaits) {
      gait.speed *= placing_.scale;
      gait.lift *= placing_.scale;
      gait.keys = moved(gait.keys, rig);
      if (gait.clip) *gait.clip += first(Family::clip);
    }
    moves.steers.push_back(std::move(steer));
  }
}

void Graft::add_moves(RigFile& into) const {
  for (Oscillator oscillator : part_->oscillators) {
    retarget(oscillator.targets, &oscillator.gains);
    oscillator.seed += placing_.copy;
    into.oscillators.push_back(std::move(oscillator));
  }
  for (Follower follower : part_->followers) {
    retarget(follower.targets, &follower.gains);
    into.followers.push_back(std::move(follower));
  }

  const Moves& own = part_->moves;
  const Values& rest = part_->rig.rest();
  std::vector<PartKeys> all_keys = own.part_keys;
  all_keys.push_back({own.keys, cycle_of(own.keys, rest)});
  for (const auto& [keys, cycle, speed, lead] : all_keys) {
    if (keys.empty()) continue;
    into.moves.part_keys.push_back({moved(keys, into.rig), cycle,
                                    speed * rest[param_id("keys.speed")],
                                    lead + cycle.length * golden_share * placing_.copy});
  }
  for (const std::vector<Setting>& pose : own.poses) {
    std::vector<Setting>& kept = into.moves.poses.emplace_back();
    for (const auto [id, way] : pose) {
      if (const Image& image = images_[id]; image.id)
        kept.push_back({*image.id, static_cast<float>(image.gain * way)});
    }
  }
  for (Clip clip : own.clips) {
    clip.file = moved(clip.file);
    clip.first_bone = bone(clip.first_bone);
    clip.prefix += placing_.name.size() + 1;
    for (auto& [led, joint] : clip.map) led = bone(led);
    into.moves.clips.push_back(std::move(clip));
  }
  add_solvers(into.rig, into.moves);
}

}  // namespace animac
