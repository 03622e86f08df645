#include "formats/rig_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "formats/map_file.hpp"
#include "formats/param_reader.hpp"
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

// The names of the bones or of the oscillators: one for each table, and no two alike.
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
    bones.push_back(
        {names.in_order()[i], read_parent(table["from"], i, names), read_radii(table["profile"])});
  }
  cut_circles(bones, tables);
  return bones;
}

// Values lie in the order of the parameter table: the rig's rows, each bone's, each oscillator's.
void read_values(Rig& rig, const TomlValue& root, const Tables& bones, const Tables& oscillators) {
  ParamId id = 0;
  const auto read = [&](const TomlValue& table, const ParamSpec& row) {
    if (const auto value = read_param(table[row.field()], row)) rig.set_rest(id, *value);
    ++id;
  };
  for (const ParamSpec& row : spec::rig_rows) read(root[row.group()], row);
  for (const TomlValue& table : bones) {
    for (const ParamSpec& row : spec::bone_rows) read(table, row);
  }
  for (const TomlValue& table : oscillators) {
    for (const ParamSpec& row : spec::oscillator_rows) read(table, row);
  }
}

void read_oscillators(RigFile& into, const Tables& tables, TargetReader& targets) {
  const ParamTable& params = into.rig.params();
  const std::size_t first_id = params.size() - tables.size() * spec::oscillator_rows.size();
  for (const TomlValue& table : tables) {
    const TomlValue target = table.required("target", "\"camera.yaw\"");
    const Oscillator& oscillator = into.oscillators.emplace_back(Oscillator{targets.read(target)});

    const std::size_t later_id = first_id + into.oscillators.size() * spec::oscillator_rows.size();
    const auto too_late = std::ranges::find_if(
        oscillator.targets, [&](ParamId id) { return id >= first_id && id < later_id; });
    if (too_late != oscillator.targets.end()) {
      into.warnings.push_back({target.place(),
                               "this has no effect on " + in_quotes(params.path(*too_late)),
                               "put an oscillator before those that it moves"});
    }

    const TomlValue shape = table["shape"];
    if (const auto word = shape.text(); word && lower_case(trimmed(*word)) != "sine") {
      shape.fault("this version cannot make the shape " + in_quotes(*word), "use \"sine\"");
    }
  }
}

}  // namespace

RigFile read_rig(TomlFile& file) {
  const TomlValue root = file.root();
  const Tables bones = limited_tables(root, "bone", max_bones);
  const Tables oscillators = limited_tables(root, "oscillator", max_oscillators);

  RigFile read{Rig(read_bones(bones), Names(oscillators, "oscillator").in_order())};
  read_values(read.rig, root, bones, oscillators);
  TargetReader targets(read.rig.params());
  read_oscillators(read, oscillators, targets);
  read.controls = read_controls(root, read.rig.params(), targets);

  root.refuse("key", "this version cannot play [[key]] tables", "move values by [[oscillator]]");
  root.refuse("reach", "this version cannot solve [[reach]] tables", "set the bones' angles");
  file.finish();
  return read;
}

}  // namespace animac
