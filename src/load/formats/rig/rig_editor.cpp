#include "load/formats/rig/rig_editor.hpp"

#include <fmt/format.h>

#include <functional>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <map>
#include <set>
#include <utility>

#include "core/base/text.hpp"
#include "core/base/message_format.hpp"
#include "core/control/mirror.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "core/rig/angles.hpp"
#include "core/rig/rotation.hpp"

namespace animac {
namespace {

using NodeType = TomlValue::Type;

std::string tidy_number(double value, double steps) {
  return fmt::format("{:.7g}", std::round(value * steps) / steps + 0.0);
}

std::string written_value(const ParamSpec& row, float value) {
  const std::string word = row.format(value);
  if (row.value_of(word)) return toml_quoted(word);
  return tidy_number(value, row.unit == Unit::degrees ? 10 : 1000);
}

std::string written_profile(std::span<const float> profile) {
  std::vector<std::string> points;
  for (const float point : profile) points.push_back(tidy_number(point, 100));
  return fmt::format("[{}]", fmt::join(points, ", "));
}

std::string unused_name(const std::string& wish, std::set<std::string>& taken) {
  std::string name = wish;
  for (int number = 2; !taken.insert(name).second; ++number)
    name = fmt::format("{}{}", wish, number);
  return name;
}

std::span<const TomlNode> items_of(const TomlNode& table, std::string_view key) {
  const TomlNode* list = TomlText::find(table, key);
  return list != nullptr ? std::span(list->items) : std::span<const TomlNode>();
}

// Those whose tables may name the rig's values.
std::vector<const TomlNode*> lists_in(const TomlNode& root) {
  std::vector<const TomlNode*> lists;
  for (const TomlNode& list : root.items) {
    if (list.key != "part") lists.push_back(&list);  // a part has bones of its own
    for (const TomlNode& steer :
         list.key == "steer" ? std::span(list.items) : std::span<const TomlNode>()) {
      for (const TomlNode& gait : items_of(steer, "gait")) {
        if (const TomlNode* keys = TomlText::find(gait, "key")) lists.push_back(keys);
      }
    }
  }
  return lists;
}

// Where a rig names a value: a `target`, or in a `set`.
struct Mention {
  std::string path;
  const TomlNode* node;
  const TomlNode* parent;           // the list or table that it stands in
  const TomlNode* table = nullptr;  // which has the `target`, with its
  const TomlNode* list = nullptr;
};

std::vector<Mention> mentions_in(const TomlNode& root) {
  std::vector<Mention> mentions;
  const std::function<void(const TomlNode&, const TomlNode&, const std::string&)> add_keys =
      [&](const TomlNode& set, const TomlNode& table, const std::string& before) {
        for (const TomlNode& item : table.items) {
          if (item.type == NodeType::table) add_keys(set, item, before + item.key + '.');
          if (item.type != NodeType::table) mentions.push_back({before + item.key, &item, &set});
        }
      };
  for (const TomlNode* each : lists_in(root)) {
    const TomlNode& list = *each;
    for (const TomlNode& table : list.items) {
      if (const TomlNode* set =
              table.type == NodeType::table ? TomlText::find(table, "set") : nullptr)
        add_keys(*set, *set, "");
      const TomlNode* target =
          table.type == NodeType::table ? TomlText::find(table, "target") : nullptr;
      if (target == nullptr) continue;
      if (target->type == NodeType::text)
        mentions.push_back({target->text, target, &table, &table, &list});
      for (const TomlNode& item : target->items)
        mentions.push_back({item.text, &item, target, &table, &list});
    }
  }
  return mentions;
}

// Those that it brings from its parts.
Roster parts_of(const Rig& rig, const TomlNode& root) {
  Roster roster = rig.params().roster();
  for (std::size_t kind = 0; kind < spec::families.size(); ++kind) {
    std::vector<std::string>& names = roster.names[kind];
    names.erase(names.begin(),
                names.begin() + std::ssize(items_of(root, spec::families[kind].front().group())));
  }
  return roster;
}

// As the rig's reader would name them.
ParamTable params_in(const TomlNode& root, Roster parts) {
  for (std::size_t kind = 0; kind < spec::families.size(); ++kind) {
    const std::string_view group = spec::families[kind].front().group();
    for (std::size_t i = 0; const TomlNode& table : items_of(root, group)) {
      const TomlNode* name = TomlText::find(table, "name");
      parts.names[kind].insert(parts.names[kind].begin() + static_cast<std::ptrdiff_t>(i),
                               name != nullptr ? name->text : fmt::format("{}{}", group, i + 1));
      ++i;
    }
  }
  return ParamTable(std::move(parts));
}

std::string written_node(const TomlNode& node) {
  if (node.type == NodeType::text) return toml_quoted(node.text);
  if (node.type == NodeType::boolean) return node.number != 0 ? "true" : "false";
  if (node.type == NodeType::table) {
    std::string text;
    for (const TomlNode& item : node.items)
      text += fmt::format("{} {} = {}", text.empty() ? "" : ",", item.key, written_node(item));
    return '{' + text + " }";
  }
  if (node.type != NodeType::list) return fmt::format("{}", node.number);
  std::vector<std::string> items(node.items.size());
  std::ranges::transform(node.items, items.begin(), written_node);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

// What a bone's table says beyond its place, its values and its outline.
std::vector<std::string> wardrobe_lines(const TomlNode& table) {
  std::vector<std::string> lines;
  for (const TomlNode& item : table.items) {
    if (item.key == "name" || item.key == "from" || item.key == "profile" ||
        std::ranges::count(spec::bone_rows, item.key, &ParamSpec::field) > 0)
      continue;
    lines.push_back(fmt::format("{} = {}", item.key, written_node(item)));
  }
  return lines;
}

// The axis that phi turns about, where theta is this.
glm::dvec3 hinge_at(double theta_deg) { return rotation(Axis::y, -theta_deg)[2]; }

// Of the planes through a parent's axis, the one that parts left from right, or else near from far.
glm::dvec3 mirror_normal(const glm::dmat3& axes) {
  const int side = std::max(std::abs(axes[0].x), std::abs(axes[2].x)) >= 0.5 ? 0 : 2;
  return std::abs(axes[0][side]) >= std::abs(axes[2][side]) ? axes[0] : axes[2];
}

}  // namespace

RigText::RigText(std::string text, std::string file, RigHome home)
    : file_(std::move(file)), home_(std::move(home)), toml_(std::move(text), file_) {
  reread();
}

void RigText::reread() {
  TomlFile file(text(), file_);
  RigFile read = read_rig(file, home_);
  rig_ = std::move(read.rig);
  keys_ = std::move(read.moves.keys);
}

const TomlNode& RigText::table_of(std::string_view kind, std::size_t index) const {
  const std::span<const TomlNode> tables = items_of(toml_.root(), kind);
  if (index >= tables.size())
    throw Error(fmt::format("this {} comes from a part", kind), "change the part in a text editor");
  return tables[index];
}

std::string RigText::name_of(int bone) const {
  return bone == navel ? "navel" : rig_.bones().at(bone).name;
}

void RigText::set(std::span<const Setting> settings) {
  for (const auto [id, value] : settings) {
    const ParamSpec& row = rig_.params().spec(id);
    const std::string text = written_value(row, row.admit(value));
    if (text == written_value(row, rig_.rest()[id])) continue;
    if (id < spec::rig_rows.size()) {
      toml_.set_in(row.group(), row.field(), text);
    } else {
      toml_.set(table_of(row.group(), rig_.params().member_of(id)), row.field(), text);
    }
  }
  reread();
}

void RigText::set_profile(std::size_t bone, std::span<const float> profile) {
  toml_.set(table_of("bone", bone), "profile", written_profile(profile));
  reread();
}

void RigText::set_parent(std::size_t bone, int parent) {
  if (parent != navel && rig_.is_in_limb(parent, bone)) {
    throw Error(fmt::format("{} cannot hang from its own limb", in_quotes(rig_.bones()[bone].name)),
                "choose a bone outside it");
  }
  toml_.set(table_of("bone", bone), "from", toml_quoted(name_of(parent)));
  reread();
}

// A pattern that the bone's new name would not fit becomes a list of all that it names.
bool RigText::spell_out_a_target(std::size_t bone, const std::string& name) {
  const ParamTable& params = rig_.params();
  for (const Mention& mention : mentions_in(toml_.root())) {
    const std::string pattern = mention.path.substr(0, mention.path.rfind('.'));
    if (mention.table == nullptr || pattern.find('*') == std::string::npos ||
        glob_matches(pattern, "bone." + name))
      continue;
    const std::vector<ParamId> ids = params.match(mention.path);
    if (std::ranges::none_of(ids, [&](ParamId id) { return params.bone_of(id) == bone; })) continue;
    std::string list;
    for (const ParamId id : ids) list += (list.empty() ? "" : ", ") + toml_quoted(params.path(id));
    toml_.replace(*mention.node, mention.parent == mention.table ? '[' + list + ']' : list);
    return true;
  }
  return false;
}

bool RigText::rename_a_target(const std::string& old_name, const std::string& name) {
  for (const Mention& mention : mentions_in(toml_.root())) {
    const std::size_t dot = mention.path.rfind('.');
    if (mention.path.substr(0, dot) != "bone." + old_name) continue;
    const std::string path = "bone." + name + mention.path.substr(dot);
    if (mention.table != nullptr) {
      toml_.replace(*mention.node, toml_quoted(path));
    } else if (mention.node->key == mention.path) {
      toml_.rename(*mention.node, path);
    } else {
      const TomlNode* bones = TomlText::find(*mention.parent, "bone");
      const TomlNode* named = bones != nullptr ? TomlText::find(*bones, old_name) : nullptr;
      if (named == nullptr) continue;
      toml_.rename(*named, name);
    }
    return true;
  }
  return false;
}

// Wherever a table names a bone, alone or in a list.
void RigText::rename_in_tables(const std::string& old_name, const std::string& name) {
  const auto find_one = [&]() -> const TomlNode* {
    for (const TomlNode& list : toml_.root().items) {
      for (const TomlNode& table :
           list.type == NodeType::list ? std::span(list.items) : std::span<const TomlNode>()) {
        for (const std::string_view key : {"from", "bone", "to", "ball"}) {
          const TomlNode* node = TomlText::find(table, key);
          if (node == nullptr || list.key == "part") continue;
          if (node->text == old_name) return node;
          const auto item = std::ranges::find(node->items, old_name, &TomlNode::text);
          if (item != node->items.end()) return &*item;
        }
      }
    }
    return nullptr;
  };
  while (const TomlNode* node = find_one()) toml_.replace(*node, toml_quoted(name));
}

void RigText::rename(std::size_t bone, const std::string& name) {
  const std::string old_name = rig_.bones().at(bone).name;
  if (name == old_name) return;
  if (std::ranges::count(rig_.bone_names(), name) > 0)
    throw Error("a bone is already named " + in_quotes(name), "choose another name");
  toml_.set(table_of("bone", bone), "name", toml_quoted(name));
  rename_in_tables(old_name, name);
  while (spell_out_a_target(bone, name) || rename_a_target(old_name, name)) {
  }
  reread();
}

void RigText::append(const std::vector<Draft>& bones) {
  std::vector<std::vector<std::string>> tables;
  for (const Draft& bone : bones) {
    std::vector<std::string> lines{"name = " + toml_quoted(bone.name),
                                   "from = " + toml_quoted(bone.from)};
    for (std::size_t i = 0; const ParamSpec& row : spec::bone_rows) {
      const std::string text = written_value(row, row.admit(bone.values[i++]));
      if (row.field() == "length" || text != written_value(row, row.default_value))
        lines.push_back(fmt::format("{} = {}", row.field(), text));
    }
    if (bone.profile != std::vector<float>{1, 1})
      lines.push_back("profile = " + written_profile(bone.profile));
    lines.insert(lines.end(), bone.wardrobe.begin(), bone.wardrobe.end());
    tables.push_back(std::move(lines));
  }
  toml_.append("bone", tables);
  reread();
}

// It takes after its parent, and leans a different way from each of its siblings.
void RigText::add_bone(int parent) {
  std::set<std::string> taken(rig_.bone_names().begin(), rig_.bone_names().end());
  Draft bone{unused_name("limb", taken), name_of(parent), {}, {0.8F, 1, 0.9F, 0.6F}};
  for (const ParamSpec& row : spec::bone_rows) bone.values.push_back(row.default_value);
  const auto value = [&](BoneParam param) -> float& { return bone.values[param.index]; };
  const auto of_parent = [&](BoneParam param, float otherwise) {
    return parent == navel ? otherwise : rig_.rest()[param_id(param, parent)];
  };
  constexpr std::array leans{40.0F, 125.0F, 80.0F, 0.0F, 160.0F};
  const std::size_t siblings = std::ranges::count(rig_.bones(), parent, &Bone::parent);
  value("bone.*.phi") = parent == navel && siblings == 1 ? 160 : leans[siblings % leans.size()];
  value("bone.*.length") = std::clamp(0.75F * of_parent("bone.*.length", 0.45F), 0.08F, 0.35F);
  value("bone.*.r") = std::min(0.7F * of_parent("bone.*.r", 0.08F), 0.055F);
  value("bone.*.joint") = static_cast<float>(Joint::relative);
  append({bone});
}

// A limb that lies in the mirror would hide its twin, so it moves to the side of its parent.
void RigText::step_aside(std::size_t root, const glm::dvec3& normal) {
  const Values& rest = rig_.rest();
  const std::vector<PosedBone> posed = pose(rig_, rest);
  const int trunk = rig_.bones()[root].parent;
  const glm::dvec3 centre = trunk == navel
                                ? glm::dvec3(rest[param_id("navel.x")], rest[param_id("navel.y")],
                                             rest[param_id("navel.z")])
                                : posed[trunk].end.position;
  for (std::size_t bone = 0; bone < posed.size(); ++bone) {
    if (rig_.is_in_limb(bone, root) &&
        std::abs(glm::dot(posed[bone].end.position - centre, normal)) > 0.01)
      return;
  }
  const double width = std::max({0.03, 1.2 * rest[param_id("bone.*.r", root)],
                                 trunk == navel ? 0 : 0.6 * rest[param_id("bone.*.r", trunk)]});
  const glm::vec3 step = glm::transpose(joint_axes(rig_, rest, posed, root)) * normal * width;
  const auto moved = [&](BoneParam param, float by) {
    return Setting{param_id(param, root), rest[param_id(param, root)] + by};
  };
  set(std::array{moved("bone.*.x", step.x), moved("bone.*.y", step.y), moved("bone.*.z", step.z)});
}

void RigText::mirror(std::size_t root) {
  const int trunk = rig_.bones().at(root).parent;
  const glm::dvec3 normal =
      mirror_normal(trunk == navel ? glm::dmat3(1) : pose(rig_, rig_.rest())[trunk].end.axes);
  step_aside(root, normal);
  const Values& rest = rig_.rest();
  const std::vector<PosedBone> posed = pose(rig_, rest);
  const glm::dmat3 reflection = glm::dmat3(1) - 2.0 * glm::outerProduct(normal, normal);
  const auto reflected = [&](glm::dmat3 axes) {
    axes[0] *= -1;  // to stay right-handed
    return reflection * axes;
  };

  std::set<std::string> taken(rig_.bone_names().begin(), rig_.bone_names().end());
  std::map<int, std::string> names{{trunk, name_of(trunk)}};
  std::vector<Draft> twins;
  for (const std::size_t bone : rig_.parents_first()) {
    if (!rig_.is_in_limb(bone, root)) continue;
    const Bone& old = rig_.bones()[bone];
    const std::vector<std::string> wishes = twin_names(old.name);
    Draft& twin = twins.emplace_back();
    twin.name = names[static_cast<int>(bone)] =
        unused_name(wishes.empty() ? old.name + "_twin" : wishes.front(), taken);
    twin.from = names.at(old.parent);
    twin.profile = old.profile;
    twin.wardrobe = wardrobe_lines(table_of("bone", bone));
    const auto first = rest.begin() + param_id("bone.*.theta", bone);
    twin.values.assign(first, first + spec::bone_rows.size());
    const auto value = [&](BoneParam param) -> float& { return twin.values[param.index]; };

    const glm::dmat3 joint = joint_axes(rig_, rest, posed, bone);
    const bool moves_with_parent =
        bone != root && as_choice<Joint>(value("bone.*.joint")) == Joint::relative;
    const glm::dmat3 into_joint = glm::transpose(moves_with_parent ? reflected(joint) : joint);
    const glm::dmat3 across = into_joint * reflection * joint;
    const glm::vec3 offset =
        across * glm::dvec3(value("bone.*.x"), value("bone.*.y"), value("bone.*.z"));
    const double theta_deg = value("bone.*.theta");
    const glm::dmat3 straight = rotation(Axis::y, -theta_deg) *
                                rotation(Axis::z, -value("bone.*.phi")) *
                                rotation(Axis::y, -value("bone.*.twist"));

    // A reflection turns every turn the other way about its reflected axis. Bends are exact where
    // the mirror is upright in the joint's axes, and elsewhere as near as two angles can say it.
    const glm::dvec3 hinge = across * hinge_at(theta_deg);
    const bool is_bent = value("bone.*.bend_theta") != 0 || value("bone.*.bend_phi") != 0;
    const double near_deg = is_bent ? glm::degrees(std::atan2(-hinge.x, hinge.z)) : -theta_deg;
    const Angles angles = angles_for(into_joint * reflected(joint * straight), {near_deg});
    if (across[1].y > 0) value("bone.*.bend_theta") *= -1;
    if (glm::dot(hinge, hinge_at(angles.theta_deg)) > 0) value("bone.*.bend_phi") *= -1;
    value("bone.*.wring") *= -1;
    value("bone.*.theta") = static_cast<float>(angles.theta_deg);
    value("bone.*.phi") = static_cast<float>(angles.phi_deg);
    value("bone.*.twist") = static_cast<float>(angles.twist_deg);
    value("bone.*.x") = offset.x;
    value("bone.*.y") = offset.y;
    value("bone.*.z") = offset.z;
  }
  append(twins);
}

// A warp that is named only by its number keeps that name, since targets may use it.
void RigText::drop_warps(std::size_t bone) {
  const std::vector<std::size_t>& bones = rig_.warped_bones();
  const std::size_t first = std::ranges::find(bones, bone) - bones.begin();
  for (std::size_t warp = items_of(toml_.root(), "warp").size(); warp-- > first;) {
    const TomlNode& table = table_of("warp", warp);
    if (bones[warp] == bone) {
      toml_.remove(*TomlText::find(toml_.root(), "warp"), table);
    } else if (TomlText::find(table, "name") == nullptr) {
      toml_.set(table, "name", toml_quoted(rig_.params().names(spec::Family::warp)[warp]));
    }
  }
}

bool RigText::drop_a_target(const ParamTable& params) {
  for (const Mention& mention : mentions_in(toml_.root())) {
    const bool is_of_any_bone = mention.path.starts_with("bone.#s");  // a strip's, or the selected
    if (is_of_any_bone || !params.match(mention.path).empty()) continue;
    const bool is_last = mention.parent == mention.table || mention.parent->items.size() == 1;
    mention.table != nullptr&& is_last ? toml_.remove(*mention.list, *mention.table)
                                       : toml_.remove(*mention.parent, *mention.node);
    return true;
  }
  // A `set` that is written with dotted keys goes with the last of them.
  for (const TomlNode* list : lists_in(toml_.root())) {
    for (const TomlNode& table : list->items) {
      const auto has = [&](const char* key) { return TomlText::find(table, key) != nullptr; };
      if ((list->key != "key" && list->key != "blend") || has("set") || has("profile") ||
          has("art"))
        continue;
      list->key == "key" ? toml_.remove(*list, table) : toml_.set(table, "set", "{}");
      return true;
    }
  }
  return false;
}

void RigText::remove(std::size_t bone) {
  if (rig_.bones().size() == 1) throw Error("this is the only bone", "add another first");
  const Roster parts = parts_of(rig_, toml_.root());
  for (std::size_t other = 0; other < items_of(toml_.root(), "bone").size(); ++other) {
    const bool is_child = std::cmp_equal(rig_.bones()[other].parent, bone);
    if (is_child)
      toml_.set(table_of("bone", other), "from", toml_quoted(name_of(rig_.bones()[bone].parent)));
  }
  const TomlNode& table = table_of("bone", bone);
  toml_.remove(*TomlText::find(toml_.root(), "bone"), table);
  drop_warps(bone);
  while (drop_a_target(params_in(toml_.root(), parts))) {
  }
  reread();
}

void RigText::hold_still() {
  const Roster parts = parts_of(rig_, toml_.root());
  for (const std::string_view kind : {"key", "steer"}) {
    while (!items_of(toml_.root(), kind).empty())
      toml_.remove(*TomlText::find(toml_.root(), kind), items_of(toml_.root(), kind).back());
  }
  for (const std::string_view group : {"key", "keys", "motion"}) {
    if (const TomlNode* table = TomlText::find(toml_.root(), group))
      toml_.remove(toml_.root(), *table);
  }
  for (std::size_t i = 0; i < items_of(toml_.root(), "blend").size(); ++i) {
    const TomlNode* set = TomlText::find(table_of("blend", i), "set");
    if (set == nullptr) continue;
    toml_.remove(table_of("blend", i), *set);
    toml_.set(table_of("blend", i), "set", "{}");
  }
  while (drop_a_target(params_in(toml_.root(), parts))) {
  }
  reread();
}

}  // namespace animac
