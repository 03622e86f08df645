#include "load/formats/rig/rig_editor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <map>
#include <set>
#include <utility>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/control/mirror.hpp"
#include "core/rig/angles.hpp"
#include "core/rig/rotation.hpp"
#include "load/formats/rig/rig_file.hpp"

namespace animac {
namespace {

using NodeType = TomlValue::Type;

std::string format_rounded(double value, double steps) {
  return fmt::format("{:.7g}", std::round(value * steps) / steps + 0.0);
}

std::string format_value(const ParamSpec& row, float value) {
  const std::string word = row.format(value);
  if (row.value_of(word)) return toml_quoted(word);
  return format_rounded(value, row.unit == Unit::degrees ? 10 : 1000);
}

std::string format_profile(std::span<const float> profile) {
  std::vector<std::string> points;
  for (const float point : profile) points.push_back(format_rounded(point, 100));
  return fmt::format("[{}]", fmt::join(points, ", "));
}

std::string unused_name(const std::string& preferred, std::set<std::string>& taken) {
  std::string name = preferred;
  for (int number = 2; !taken.insert(name).second; ++number)
    name = fmt::format("{}{}", preferred, number);
  return name;
}

std::span<const TomlNode> items_of(const TomlNode& table, std::string_view key) {
  const TomlNode* list = TomlText::find(table, key);
  return list != nullptr ? std::span(list->items) : std::span<const TomlNode>();
}

// The lists whose tables may refer to the rig's parameters.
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

// A reference to a parameter in the rig's text: a `target`, or a key of a `set`.
struct ParamRef {
  std::string path;
  const TomlNode* node;
  const TomlNode* parent;           // the list or table that contains it
  const TomlNode* table = nullptr;  // for a `target`: its table and list
  const TomlNode* list = nullptr;
};

std::vector<ParamRef> param_refs_in(const TomlNode& root) {
  std::vector<ParamRef> refs;
  const std::function<void(const TomlNode&, const TomlNode&, const std::string&)> add_keys =
      [&](const TomlNode& set, const TomlNode& table, const std::string& before) {
        for (const TomlNode& item : table.items) {
          if (item.type == NodeType::table) add_keys(set, item, before + item.key + '.');
          if (item.type != NodeType::table) refs.push_back({before + item.key, &item, &set});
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
        refs.push_back({target->text, target, &table, &table, &list});
      for (const TomlNode& item : target->items)
        refs.push_back({item.text, &item, target, &table, &list});
    }
  }
  return refs;
}

// The names of the members that come from the rig's parts.
MemberNames parts_of(const Rig& rig, const TomlNode& root) {
  MemberNames member_names = rig.params().member_names();
  for (std::size_t kind = 0; kind < spec::families.size(); ++kind) {
    std::vector<std::string>& names = member_names.names[kind];
    names.erase(names.begin(),
                names.begin() + std::ssize(items_of(root, spec::families[kind].front().group())));
  }
  return member_names;
}

// The parameter table, with members named as the rig reader would name them.
ParamTable params_in(const TomlNode& root, MemberNames parts) {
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

std::string format_node(const TomlNode& node) {
  if (node.type == NodeType::text) return toml_quoted(node.text);
  if (node.type == NodeType::boolean) return node.number != 0 ? "true" : "false";
  if (node.type == NodeType::table) {
    std::string text;
    for (const TomlNode& item : node.items)
      text += fmt::format("{} {} = {}", text.empty() ? "" : ",", item.key, format_node(item));
    return '{' + text + " }";
  }
  if (node.type != NodeType::list) return fmt::format("{}", node.number);
  std::vector<std::string> items(node.items.size());
  std::ranges::transform(node.items, items.begin(), format_node);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

// A bone table's lines other than its name, parent, parameters and profile.
std::vector<std::string> artwork_spec_lines(const TomlNode& table) {
  std::vector<std::string> lines;
  for (const TomlNode& item : table.items) {
    if (item.key == "name" || item.key == "from" || item.key == "profile" ||
        std::ranges::count(spec::bone_rows, item.key, &ParamSpec::field) > 0)
      continue;
    lines.push_back(fmt::format("{} = {}", item.key, format_node(item)));
  }
  return lines;
}

// The axis that phi turns about, at this theta.
glm::dvec3 hinge_at(double theta_deg) { return rotation(Axis::y, -theta_deg)[2]; }

// The normal of the plane through a parent's axis that separates left from right, or else near from
// far.
glm::dvec3 mirror_normal(const glm::dmat3& axes) {
  const int side = std::max(std::abs(axes[0].x), std::abs(axes[2].x)) >= 0.5 ? 0 : 2;
  return std::abs(axes[0][side]) >= std::abs(axes[2][side]) ? axes[0] : axes[2];
}

}  // namespace

RigEditor::RigEditor(std::string text, std::string file, PartSearchPaths search_paths)
    : file_(std::move(file)),
      search_paths_(std::move(search_paths)),
      toml_(std::move(text), file_) {
  reparse();
}

void RigEditor::reparse() {
  TomlFile file(text(), file_);
  RigFile read = read_rig(file, search_paths_);
  rig_ = std::move(read.rig);
  keys_ = std::move(read.motion.keys);
}

const TomlNode& RigEditor::table_of(std::string_view kind, std::size_t index) const {
  const std::span<const TomlNode> tables = items_of(toml_.root(), kind);
  if (index >= tables.size())
    throw Error(fmt::format("this {} comes from a part", kind), "change the part in a text editor");
  return tables[index];
}

std::string RigEditor::name_of(int bone) const {
  return bone == navel ? "navel" : rig_.bones().at(bone).name;
}

void RigEditor::set(std::span<const ParamValue> settings) {
  for (const auto [id, value] : settings) {
    const ParamSpec& row = rig_.params().spec(id);
    if (row.is_note()) continue;  // played, not built
    const std::string text = format_value(row, row.constrain(value));
    if (text == format_value(row, rig_.rest()[id])) continue;
    if (id < spec::rig_rows.size()) {
      toml_.set_in(row.group(), row.field(), text);
    } else {
      toml_.set(table_of(row.group(), rig_.params().member_of(id)), row.field(), text);
    }
  }
  reparse();
}

void RigEditor::set_profile(std::size_t bone, std::span<const float> profile) {
  toml_.set(table_of("bone", bone), "profile", format_profile(profile));
  reparse();
}

void RigEditor::set_parent(std::size_t bone, int parent) {
  if (parent != navel && rig_.is_in_limb(parent, bone)) {
    throw Error(fmt::format("{} cannot hang from its own limb", in_quotes(rig_.bones()[bone].name)),
                "choose a bone outside it");
  }
  toml_.set(table_of("bone", bone), "from", toml_quoted(name_of(parent)));
  reparse();
}

// Expands one pattern that would not match the bone's new name into the list of its matches.
bool RigEditor::expand_next_pattern(std::size_t bone, const std::string& name) {
  const ParamTable& params = rig_.params();
  for (const ParamRef& ref : param_refs_in(toml_.root())) {
    const std::string pattern = ref.path.substr(0, ref.path.rfind('.'));
    if (ref.table == nullptr || pattern.find('*') == std::string::npos ||
        glob_matches(pattern, "bone." + name))
      continue;
    const std::vector<ParamId> ids = params.match(ref.path);
    if (std::ranges::none_of(ids, [&](ParamId id) { return params.bone_of(id) == bone; })) continue;
    std::string list;
    for (const ParamId id : ids) list += (list.empty() ? "" : ", ") + toml_quoted(params.path(id));
    toml_.replace(*ref.node, ref.parent == ref.table ? '[' + list + ']' : list);
    return true;
  }
  return false;
}

bool RigEditor::rename_next_target(const std::string& old_name, const std::string& name) {
  for (const ParamRef& ref : param_refs_in(toml_.root())) {
    const std::size_t dot = ref.path.rfind('.');
    if (ref.path.substr(0, dot) != "bone." + old_name) continue;
    const std::string path = "bone." + name + ref.path.substr(dot);
    if (ref.table != nullptr) {
      toml_.replace(*ref.node, toml_quoted(path));
    } else if (ref.node->key == ref.path) {
      toml_.rename(*ref.node, path);
    } else {
      const TomlNode* bones = TomlText::find(*ref.parent, "bone");
      const TomlNode* named = bones != nullptr ? TomlText::find(*bones, old_name) : nullptr;
      if (named == nullptr) continue;
      toml_.rename(*named, name);
    }
    return true;
  }
  return false;
}

// Renames the bone wherever a table names it, alone or in a list.
void RigEditor::rename_in_tables(const std::string& old_name, const std::string& name) {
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

void RigEditor::rename(std::size_t bone, const std::string& name) {
  const std::string old_name = rig_.bones().at(bone).name;
  if (name == old_name) return;
  if (std::ranges::count(rig_.bone_names(), name) > 0)
    throw Error("a bone is already named " + in_quotes(name), "choose another name");
  toml_.set(table_of("bone", bone), "name", toml_quoted(name));
  rename_in_tables(old_name, name);
  while (expand_next_pattern(bone, name) || rename_next_target(old_name, name)) {
  }
  reparse();
}

void RigEditor::append(const std::vector<NewBone>& bones) {
  std::vector<std::vector<std::string>> tables;
  for (const NewBone& bone : bones) {
    std::vector<std::string> lines{"name = " + toml_quoted(bone.name),
                                   "from = " + toml_quoted(bone.from)};
    for (std::size_t i = 0; const ParamSpec& row : spec::bone_rows) {
      const std::string text = format_value(row, row.constrain(bone.values[i++]));
      if (row.field() == "length" || text != format_value(row, row.default_value))
        lines.push_back(fmt::format("{} = {}", row.field(), text));
    }
    if (bone.profile != std::vector<float>{1, 1})
      lines.push_back("profile = " + format_profile(bone.profile));
    lines.insert(lines.end(), bone.artwork_spec.begin(), bone.artwork_spec.end());
    tables.push_back(std::move(lines));
  }
  toml_.append("bone", tables);
  reparse();
}

// The new bone is sized from its parent, and leans a different way from each sibling.
void RigEditor::add_bone(int parent) {
  std::set<std::string> taken(rig_.bone_names().begin(), rig_.bone_names().end());
  NewBone bone{unused_name("limb", taken), name_of(parent), {}, {0.8F, 1, 0.9F, 0.6F}};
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

// A limb in the mirror plane would hide its copy, so it is moved to the side of its parent.
void RigEditor::offset_from_mirror_plane(std::size_t root, const glm::dvec3& normal) {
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
    return ParamValue{param_id(param, root), rest[param_id(param, root)] + by};
  };
  set(std::array{moved("bone.*.x", step.x), moved("bone.*.y", step.y), moved("bone.*.z", step.z)});
}

void RigEditor::mirror(std::size_t root) {
  const int trunk = rig_.bones().at(root).parent;
  const glm::dvec3 normal =
      mirror_normal(trunk == navel ? glm::dmat3(1) : pose(rig_, rig_.rest())[trunk].end.axes);
  offset_from_mirror_plane(root, normal);
  const Values& rest = rig_.rest();
  const std::vector<PosedBone> posed = pose(rig_, rest);
  const glm::dmat3 reflection = glm::dmat3(1) - 2.0 * glm::outerProduct(normal, normal);
  const auto reflected = [&](glm::dmat3 axes) {
    axes[0] *= -1;  // to stay right-handed
    return reflection * axes;
  };

  std::set<std::string> taken(rig_.bone_names().begin(), rig_.bone_names().end());
  std::map<int, std::string> names{{trunk, name_of(trunk)}};
  std::vector<NewBone> twins;
  for (const std::size_t bone : rig_.parents_first()) {
    if (!rig_.is_in_limb(bone, root)) continue;
    const Bone& old = rig_.bones()[bone];
    const std::vector<std::string> candidates = twin_names(old.name);
    NewBone& twin = twins.emplace_back();
    twin.name = names[static_cast<int>(bone)] =
        unused_name(candidates.empty() ? old.name + "_twin" : candidates.front(), taken);
    twin.from = names.at(old.parent);
    twin.profile = old.profile;
    twin.artwork_spec = artwork_spec_lines(table_of("bone", bone));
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

    // A reflection reverses each rotation about its reflected axis. Bends are exact when the mirror
    // is upright in the joint's axes, and otherwise as close as two angles allow.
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

// A warp named only by its index is given that name explicitly, since targets may use it.
void RigEditor::remove_warps(std::size_t bone) {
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

bool RigEditor::remove_next_dangling_target(const ParamTable& params) {
  for (const ParamRef& ref : param_refs_in(toml_.root())) {
    const bool is_of_any_bone = ref.path.starts_with("bone.#s");  // #strip or #selected
    if (is_of_any_bone || !params.match(ref.path).empty()) continue;
    const bool is_last = ref.parent == ref.table || ref.parent->items.size() == 1;
    ref.table != nullptr&& is_last ? toml_.remove(*ref.list, *ref.table)
                                   : toml_.remove(*ref.parent, *ref.node);
    return true;
  }
  // A `set` written with dotted keys disappears with the last of them.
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

void RigEditor::remove(std::size_t bone) {
  if (rig_.bones().size() == 1) throw Error("this is the only bone", "add another first");
  const MemberNames parts = parts_of(rig_, toml_.root());
  for (std::size_t other = 0; other < items_of(toml_.root(), "bone").size(); ++other) {
    const bool is_child = std::cmp_equal(rig_.bones()[other].parent, bone);
    if (is_child)
      toml_.set(table_of("bone", other), "from", toml_quoted(name_of(rig_.bones()[bone].parent)));
  }
  const TomlNode& table = table_of("bone", bone);
  toml_.remove(*TomlText::find(toml_.root(), "bone"), table);
  remove_warps(bone);
  while (remove_next_dangling_target(params_in(toml_.root(), parts))) {
  }
  reparse();
}

void RigEditor::remove_member(std::string_view kind, std::size_t index) {
  const MemberNames parts = parts_of(rig_, toml_.root());
  const TomlNode& table = table_of(kind, index);
  toml_.remove(*TomlText::find(toml_.root(), kind), table);
  while (remove_next_dangling_target(params_in(toml_.root(), parts))) {
  }
  reparse();
}

void RigEditor::remove_animation() {
  const MemberNames parts = parts_of(rig_, toml_.root());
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
  while (remove_next_dangling_target(params_in(toml_.root(), parts))) {
  }
  reparse();
}

}  // namespace animac
