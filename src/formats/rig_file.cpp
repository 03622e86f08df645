#include "formats/rig_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "formats/artwork_reader.hpp"
#include "formats/control_reader.hpp"
#include "formats/param_reader.hpp"
#include "formats/scene_file.hpp"
#include "formats/wording.hpp"

namespace animac {
namespace {

using Tables = std::vector<TomlValue>;

Tables limited_tables(const TomlValue& root, std::string_view kind, std::size_t most) {
  Tables tables = root[kind].tables();
  if (tables.size() > most) {
    throw Error(tables[most].place(), fmt::format("the rig has {} {}s", tables.size(), kind),
                fmt::format("keep to at most {}", most));
  }
  return tables;
}

// What would keep a path from naming it, if anything.
std::string unfit_name(const std::string& name) {
  if (trimmed(name).empty()) return "be empty";
  if (name.size() > max_name_bytes) return fmt::format("be over {} bytes long", max_name_bytes);
  if (name == "navel") return "be \"navel\"";
  if (name.starts_with('#')) return "start with #";
  if (name.find('*') != std::string::npos) return "hold *";
  return printable(name) == name ? "" : "hold control characters";
}

// The names of one family: one for each table, and no two alike.
class Names {
 public:
  Names(const Tables& tables, std::string_view kind) : in_order_(tables.size()) {
    for (std::size_t i = 0; i < tables.size(); ++i) {
      const TomlValue value = tables[i]["name"];
      const auto name = value.text();
      if (!name) continue;
      if (const std::string unfit = unfit_name(*name); !unfit.empty()) {
        value.fault("a name may not " + unfit, "choose another");
      } else if (!claim(*name, i)) {
        value.fault(fmt::format("the {} on line {} is already named {}", kind,
                                tables[index_.at(*name)].place().line, in_quotes(*name)),
                    "give each its own name");
      }
    }
    for (std::size_t i = 0; i < tables.size(); ++i) {
      for (auto name = fmt::format("{}{}", kind, i + 1); in_order_[i].empty(); name += '_') {
        claim(name, i);
      }
    }
  }

  const std::vector<std::string>& in_order() const { return in_order_; }

  std::optional<int> find(const std::string& name) const {
    const auto found = index_.find(name);
    return found == index_.end() ? std::nullopt : std::optional(static_cast<int>(found->second));
  }

 private:
  bool claim(const std::string& name, std::size_t index) {
    const bool free = index_.emplace(name, index).second;
    if (free) in_order_[index] = name;
    return free;
  }

  std::vector<std::string> in_order_;
  std::map<std::string, std::size_t> index_;
};

int read_parent(const TomlValue& from, int bone, const Names& names) {
  if (!from) return bone > 0 ? bone - 1 : navel;
  const auto name = from.text();
  if (!name || name == "navel") return navel;
  if (const auto parent = names.find(*name)) return *parent;

  std::vector<std::string> others = names.in_order();
  others[bone] = "navel";
  const auto meant = closest(*name, others);
  from.fault("no bone is named " + in_quotes(*name),
             meant ? did_you_mean(*meant) : "name another bone, or \"navel\"");
  return navel;
}

std::vector<float> read_radii(const TomlValue& value) {
  const std::vector<TomlValue> points = value.list();
  if (value.type() != TomlValue::Type::list) return {1};
  if (points.empty() || points.size() > max_profile_points) {
    value.fault(fmt::format("a profile cannot have {} points", points.size()),
                fmt::format("give it from 1 to {}", max_profile_points));
    return {1};
  }
  std::vector<float> profile;
  profile.reserve(points.size());
  for (const TomlValue& point : points) {
    profile.push_back(static_cast<float>(point.number(0, spec::vast).value_or(1)));
  }
  return profile;
}

// Reports each circle of parents once, and cuts it so that the reading can go on.
void cut_circles(std::vector<Bone>& bones, const Tables& tables) {
  constexpr int nobody = -1;
  std::vector<int> reached_from(bones.size(), nobody);
  for (int start = 0; start < std::ssize(bones); ++start) {
    int bone = start;
    while (bone != navel && reached_from[bone] == nobody) {
      reached_from[bone] = start;
      bone = bones[bone].parent;
    }
    if (bone == navel || reached_from[bone] != start) continue;

    // Some link of a circle does not point backward, and that one must have been written.
    while (bones[bone].parent < bone) bone = bones[bone].parent;
    const int parent = std::exchange(bones[bone].parent, navel);
    tables[bone]["from"].fault(
        parent == bone
            ? fmt::format("{} is from itself, which makes a circle", in_quotes(bones[bone].name))
            : fmt::format("{0} is from {1}, which leads back to {0} in a circle",
                          in_quotes(bones[bone].name), in_quotes(bones[parent].name)),
        "start it from another bone, or from \"navel\"");
  }
}

std::vector<Bone> read_bones(const Tables& tables) {
  const Names names(tables, "bone");
  std::vector<Bone> bones;
  for (int i = 0; i < std::ssize(tables); ++i) {
    const TomlValue& table = tables[i];
    table.required("name", "\"arm\"");
    table.required("length", "0.3");
    bones.push_back({names.in_order()[i], read_parent(table["from"], i, names),
                     read_radii(table["profile"]), read_wardrobe(table)});
  }
  cut_circles(bones, tables);
  return bones;
}

// Values lie in the order of the parameter table, so one count runs through them all.
void read_values(Rig& rig, const TomlValue& root) {
  ParamId id = 0;
  const auto read = [&](const TomlValue& table, const ParamSpec& row) {
    if (const auto value = read_param(table[row.field()], row)) rig.set_rest(id, *value);
    ++id;
  };
  for (const ParamSpec& row : spec::rig_rows) read(root[row.group()], row);
  for (const std::span<const ParamSpec> rows : spec::families) {
    for (const TomlValue& table : root[rows.front().group()].tables()) {
      for (const ParamSpec& row : rows) read(table, row);
    }
  }
}

void read_oscillators(RigFile& into, const Tables& tables, const Names& names,
                      TargetReader& targets) {
  const ParamTable& params = into.rig.params();
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const TomlValue target = tables[i].required("target", "\"camera.yaw\"");
    const auto seed = tables[i]["seed"].integer(0, std::numeric_limits<int>::max());
    // By its name, so that two noises differ unless they are given one seed.
    const Oscillator& oscillator = into.oscillators.emplace_back(
        Oscillator{targets.read(target),
                   seed ? static_cast<std::uint32_t>(*seed) : hash_of(names.in_order()[i])});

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

Follower read_follower(const TomlValue& table, TargetReader& targets) {
  constexpr auto kinds = std::to_array<std::string_view>({"level", "band", "onset"});
  const std::string_view kind = kinds.at(table["kind"].choice(kinds).value_or(0));
  Follower follower{.targets = targets.read(table.required("target", "\"bone.*.r\"")),
                    .input = table["input"].integer(1, max_inputs).value_or(0),
                    .low_hz = table["low"].number(0, 20000).value_or(0),
                    .high_hz = table["high"].number(10, 96000).value_or(0),
                    .onsets = kind == "onset"};
  if (kind == "band" && !table.has("low")) table.required("high", "150");
  if (follower.high_hz > 0 && follower.high_hz <= follower.low_hz) {
    table["high"].fault("high is not above low, so nothing would be heard", "swap them");
  }
  return follower;
}

}  // namespace

RigFile read_rig(TomlFile& file) {
  const TomlValue root = file.root();
  const Tables bones = limited_tables(root, "bone", max_bones);
  const Tables oscillators = limited_tables(root, "oscillator", max_oscillators);
  const Tables followers = limited_tables(root, "follower", max_followers);
  const Names oscillator_names(oscillators, "oscillator");
  const Tables warps = limited_tables(root, "warp", max_warps);
  const Tables modulators = limited_tables(root, "modulator", max_modulators);

  Roster roster;
  roster[spec::Family::warp] = Names(warps, "warp").in_order();
  roster[spec::Family::tone] = Names(limited_tables(root, "tone", max_tones), "tone").in_order();
  roster[spec::Family::modulator] = Names(modulators, "modulator").in_order();
  roster[spec::Family::oscillator] = oscillator_names.in_order();
  roster[spec::Family::follower] = Names(followers, "follower").in_order();
  RigFile read{Rig(std::move(roster), read_bones(bones))};
  read_values(read.rig, root);
  TargetReader targets(read.rig.params());
  read_warps(read.rig, warps);
  read_modulators(read.rig, modulators, targets);
  read_oscillators(read, oscillators, oscillator_names, targets);
  for (const TomlValue& table : followers) read.followers.push_back(read_follower(table, targets));
  read.controls = read_controls(root, read.rig, targets);
  read.scenes = read_scenes(root, read.rig.params(), targets);
  read.replaces_default = replaces_default_map(root);

  root.refuse("key", "this version cannot play [[key]] tables", "move values by [[oscillator]]");
  root.refuse("reach", "this version cannot solve [[reach]] tables", "set the bones' angles");
  file.finish();
  return read;
}

}  // namespace animac
