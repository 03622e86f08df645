#include "load/formats/rig/rig_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/formats/controls/control_reader.hpp"
#include "load/formats/controls/scene_file.hpp"
#include "load/formats/rig/artwork_reader.hpp"
#include "load/formats/rig/effect_reader.hpp"
#include "load/formats/rig/joint_reader.hpp"
#include "load/formats/rig/motion_reader.hpp"
#include "load/formats/rig/param_reader.hpp"
#include "load/formats/rig/part_loader.hpp"

namespace animac {
namespace {

using Tables = std::vector<TomlValue>;

constexpr ParamId tempo_id = param_id("tempo.bpm");

// In the order of the families.
constexpr std::array<std::size_t, spec::families.size()> max_members{
    max_bones,   max_warps,   max_tones,       max_modulators, max_blends,
    max_effects, max_notes,   max_oscillators, max_followers,  max_clips,
    max_steers,  max_reaches, max_reaches,     max_springs,    max_flocks};

void check_count(std::size_t count, std::size_t most, std::string_view kind,
                 const TomlValue& where) {
  if (count <= most) return;
  throw Error(where.place(),
              fmt::format("the rig has {} {}{}s", count, kind, kind.ends_with("ch") ? "e" : ""),
              fmt::format("keep to at most {}", most));
}

std::vector<NameTable> read_names(const TomlValue& root, std::span<PartInstance> instances) {
  std::vector<NameTable> names;
  for (std::size_t family = 0; family < max_members.size(); ++family) {
    const Tables tables = root[spec::group_of(family)].tables();
    if (const std::size_t most = max_members[family]; tables.size() > most)
      check_count(tables.size(), most, spec::group_of(family), tables[most]);
    names.emplace_back(tables, spec::group_of(family));
  }
  for (PartInstance& instance : instances) {
    instance.register_names(names);
    for (std::size_t family = 0; family < max_members.size(); ++family)
      check_count(names[family].in_order().size(), max_members[family], spec::group_of(family),
                  instance.table());
  }
  return names;
}

int read_parent(const TomlValue& from, int bone, const NameTable& names) {
  if (!from) return bone > 0 ? bone - 1 : navel;
  const auto name = from.text();
  if (!name || name == "navel") return navel;
  if (const auto parent = names.find(*name)) return *parent;

  std::vector<std::string> others = names.in_order();
  others[bone] = "navel";
  const auto meant = closest(*name, others);
  from.error("no bone is named " + in_quotes(*name),
             meant ? did_you_mean(*meant) : "name another bone, or \"navel\"");
  return navel;
}

// Reports each cycle of parents once, and breaks it so that reading can continue.
void break_parent_cycles(std::vector<Bone>& bones, const Tables& tables) {
  constexpr int nobody = -1;
  std::vector<int> reached_from(bones.size(), nobody);
  for (int start = 0; start < std::ssize(bones); ++start) {
    int bone = start;
    while (bone != navel && reached_from[bone] == nobody) {
      reached_from[bone] = start;
      bone = bones[bone].parent;
    }
    if (bone == navel || reached_from[bone] != start) continue;

    // Some link in a cycle does not point backward, and that one must be an explicit `from`.
    while (bones[bone].parent < bone) bone = bones[bone].parent;
    const int parent = std::exchange(bones[bone].parent, navel);
    tables[bone]["from"].error(
        parent == bone
            ? fmt::format("{} is from itself, which makes a circle", in_quotes(bones[bone].name))
            : fmt::format("{0} is from {1}, which leads back to {0} in a circle",
                          in_quotes(bones[bone].name), in_quotes(bones[parent].name)),
        "start it from another bone, or from \"navel\"");
  }
}

std::vector<Bone> read_bones(Tables tables, const NameTable& names,
                             std::span<const PartInstance> instances) {
  std::vector<Bone> bones;
  for (int i = 0; i < std::ssize(tables); ++i) {
    const TomlValue& table = tables[i];
    table.required("name", "\"arm\"");
    table.required("length", "0.3");
    bones.push_back({names.in_order()[i], read_parent(table["from"], i, names),
                     read_radii(table["profile"]), read_artwork_spec(table),
                     read_joint_constraints(table)});
  }
  for (const PartInstance& instance : instances) {
    instance.add_bones(bones);
    if (const TomlValue from = instance.table()["from"])
      bones[instance.anchor()].parent =
          read_parent(from, static_cast<int>(instance.anchor()), names);
    tables.resize(bones.size(), instance.table());
  }
  break_parent_cycles(bones, tables);
  return bones;
}

void read_values(Rig& rig, const TomlValue& table, std::span<const ParamSpec> rows, ParamId id) {
  for (const ParamSpec& row : rows) {
    if (const auto value = read_param(table[row.field()], row)) rig.set_rest(id, *value);
    ++id;
  }
}

// A part has no camera or light of its own.
void read_values(Rig& rig, const TomlValue& root, bool is_top_level) {
  for (ParamId id = 0; id < spec::rig_rows.size(); ++id) {
    const std::string_view group = spec::rig_rows[id].group();
    if (is_top_level || group == "keys")
      read_values(rig, root[group], {&spec::rig_rows[id], 1}, id);
  }
  for (const std::span<const ParamSpec> rows : spec::families) {
    ParamId id = rig.params().first_of(spec::family_of(rows));
    for (const TomlValue& table : root[rows.front().group()].tables())
      read_values(rig, table, rows, std::exchange(id, id + rows.size()));
  }
}

void place_instance(PartInstance& instance, Rig& rig) {
  const std::size_t anchor = instance.anchor();
  rig.set_rest(param_id("bone.*.joint", anchor), static_cast<double>(Joint::relative));
  for (const BoneParam param :
       std::to_array<BoneParam>({"bone.*.theta", "bone.*.phi", "bone.*.twist", "bone.*.x",
                                 "bone.*.y", "bone.*.z", "bone.*.joint"}))
    read_values(rig, instance.table(), {&spec::bone_rows[param.index], 1}, param_id(param, anchor));
  instance.set_values(rig);
}

void read_oscillators(RigFile& into, const Tables& tables, TargetReader& targets) {
  const ParamTable& params = into.rig.params();
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const TomlValue target = tables[i].required("target", "\"camera.yaw\"");
    const auto seed = tables[i]["seed"].integer(0, std::numeric_limits<int>::max());
    // The default seed comes from the name, so two noises differ unless given the same seed.
    const Oscillator& oscillator = into.oscillators.emplace_back(
        Oscillator{.targets = targets.read(target),
                   .seed = seed ? static_cast<std::uint32_t>(*seed)
                                : hash_of(params.names(spec::Family::oscillator)[i]),
                   .bpm = read_param(tables[i]["bpm"], params.spec(tempo_id)).value_or(0)});

    const auto too_late = std::ranges::find_if(oscillator.targets, [&](ParamId id) {
      const std::string_view group = params.spec(id).group();
      return group == "oscillator" ? params.member_of(id) <= i
                                   : group == "follower" || group == "tempo";
    });
    if (too_late != oscillator.targets.end()) {
      into.warnings.push_back({target.place(),
                               "this has no effect on " + in_quotes(params.path(*too_late)),
                               "an oscillator can move the figure, and the oscillators after it"});
    }
  }
}

// So that a figure keeps its own pace in a rig that has no tempo.
void take_oscillators_tempo(RigFile& read) {
  const auto timed = std::ranges::find_if(
      read.oscillators, [](const Oscillator& oscillator) { return oscillator.bpm > 0; });
  if (timed != read.oscillators.end()) read.rig.set_rest(tempo_id, timed->bpm);
}

Follower read_follower(const TomlValue& table, std::size_t number, Rig& rig,
                       TargetReader& targets) {
  constexpr auto kinds =
      std::to_array<std::string_view>({"level", "band", "onset", "envelope", "velocity", "note"});
  const std::string_view kind = kinds.at(table["kind"].choice(kinds).value_or(0));
  Follower follower{.targets = targets.read(table.required("target", "\"bone.*.r\"")),
                    .input = table["input"].integer(1, max_inputs).value_or(0),
                    .low_hz = table["low"].number(0, 20000).value_or(0),
                    .high_hz = table["high"].number(10, 96000).value_or(0),
                    .onsets = kind == "onset"};
  if (kind == "envelope") follower.note_signal = &NoteSignals::envelope;
  if (kind == "velocity") follower.note_signal = &NoteSignals::velocity;
  if (kind == "note") follower.note_signal = &NoteSignals::octaves;
  if (follower.note_signal != nullptr) {  // these need no smoothing, unless it is asked for
    if (!table.has("attack"))
      rig.set_rest(rig.params().follower_id("follower.*.attack", number), 0);
    if (!table.has("release"))
      rig.set_rest(rig.params().follower_id("follower.*.release", number), 0);
  }
  if (kind == "band" && !table.has("low")) table.required("high", "150");
  if (follower.high_hz > 0 && follower.high_hz <= follower.low_hz) {
    table["high"].error("high is not above low, so nothing would be heard", "swap them");
  }
  return follower;
}

// Springs and flocks cost time for each thing that they move.
void check_motion_limits(const MotionSpec& motion, const TomlValue& root) {
  std::size_t sprung = 0;
  std::size_t birds = 0;
  for (const Spring& spring : motion.springs)
    sprung += spring.targets.size() + spring.balls.size() + spring.swinging.size();
  for (const Flock& flock : motion.flocks) birds += flock.bones.size();
  check_count(sprung, max_sprung, "sprung part", root["spring"]);
  check_count(birds, max_birds, "bird", root["flock"]);
}

// The rig's own members come before its parts', so that their indices match its tables.
RigFile read_figure(const TomlValue& root, const PartLoader::Source& source, bool is_top_level,
                    PartLoader& parts) {
  if (is_top_level) parts.read_all(source);
  std::vector<PartInstance> instances = parts.instances_in(root, source);
  const std::vector<NameTable> names = read_names(root, instances);
  MemberNames member_names;
  std::ranges::transform(names, member_names.names.begin(), &NameTable::in_order);
  RigFile read{
      Rig(std::move(member_names), read_bones(root["bone"].tables(), names.front(), instances))};
  read_values(read.rig, root, is_top_level);
  for (PartInstance& instance : instances) place_instance(instance, read.rig);

  TargetReader targets(read.rig.params());
  read_warps(read.rig, root["warp"].tables());
  read_modulators(read.rig, root["modulator"].tables(), targets);
  read_oscillators(read, root["oscillator"].tables(), targets);
  for (const TomlValue& table : root["follower"].tables())
    read.followers.push_back(read_follower(table, read.followers.size(), read.rig, targets));
  read_effects(read, root["effect"].tables(), is_top_level);
  read.motion = read_motion(root, read.rig, targets);
  for (const PartInstance& instance : instances) instance.add_motion(read);
  check_motion_limits(read.motion, root);
  if (!is_top_level) return read;

  if (!root["tempo"].has("bpm")) take_oscillators_tempo(read);
  read.controls = read_controls(root, read.rig, targets);
  read.scenes = read_scenes(root, read.rig.params(), targets);
  read.replaces_default = replaces_default_map(root);
  return read;
}

}  // namespace

RigFile read_rig(TomlFile& file, const PartSearchPaths& search_paths) {
  PartLoader parts(file.root(), search_paths, read_figure);
  RigFile read = read_figure(file.root(), {file.root()}, true, parts);
  file.finish();
  parts.export_files(read);
  return read;
}

std::string embed_files(std::string text, std::span<const EmbeddedFile> embedded_files) {
  for (const auto& [file, folder, embedded] : embedded_files) {
    text += fmt::format("\n[[enclosed]]\nfile = {}\nfolder = {}\ntext = {}\n", toml_quoted(file),
                        toml_quoted(folder), toml_quoted(embedded));
  }
  return text;
}

}  // namespace animac
