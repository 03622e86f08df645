// `RigEditor`'s edits that rename or remove something, and so must mend all that names it.

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/formats/rig/rig_editor.hpp"

namespace animac {
namespace {

using NodeType = TomlValue::Type;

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

// A clip's `map`, if it has this bone. With a `figure` its keys are the bones of a part.
const TomlNode* map_with(const TomlNode& clip, const std::string& bone) {
  const TomlNode* map = TomlText::find(clip, "map");
  const bool has_it = map != nullptr && TomlText::find(*map, bone) != nullptr;
  return has_it && TomlText::find(clip, "figure") == nullptr ? map : nullptr;
}

// The names of the members that come from the rig's parts.
MemberNames parts_of(const Rig& rig, const TomlNode& root) {
  MemberNames member_names = rig.params().member_names();
  for (std::size_t kind = 0; kind < spec::families.size(); ++kind) {
    std::vector<std::string>& names = member_names.names[kind];
    names.erase(names.begin(), names.begin() + std::ssize(items_of(root, spec::group_of(kind))));
  }
  return member_names;
}

// The parameter table, with members named as the rig reader would name them.
ParamTable params_in(const TomlNode& root, MemberNames parts) {
  for (std::size_t kind = 0; kind < spec::families.size(); ++kind) {
    const std::string_view group = spec::group_of(kind);
    for (std::size_t i = 0; const TomlNode& table : items_of(root, group)) {
      const TomlNode* name = TomlText::find(table, "name");
      parts.names[kind].insert(parts.names[kind].begin() + static_cast<std::ptrdiff_t>(i),
                               name != nullptr ? name->text : fmt::format("{}{}", group, i + 1));
      ++i;
    }
  }
  return ParamTable(std::move(parts));
}

}  // namespace

// Expands one pattern that would not match the bone's new name into the list of its matches.
bool RigEditor::expand_next_pattern(std::size_t bone, const std::string& name) {
  const ParamTable& params = rig().params();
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
        const TomlNode* ground = TomlText::find(table, "ground");
        for (const TomlNode* node :
             {TomlText::find(table, "from"), TomlText::find(table, "bone"),
              TomlText::find(table, "to"), TomlText::find(table, "ball"),
              ground != nullptr ? TomlText::find(*ground, "bone") : nullptr}) {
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
  for (std::size_t i = 0; i < items_of(toml_.root(), "clip").size(); ++i) {
    if (const TomlNode* map = map_with(table_of("clip", i), old_name))
      toml_.rename(*TomlText::find(*map, old_name), name);
  }
}

void RigEditor::rename(std::size_t bone, const std::string& name) {
  const std::string old_name = rig().bones().at(bone).name;
  if (name == old_name) return;
  if (std::ranges::count(rig().bone_names(), name) > 0)
    throw Error("a bone is already named " + in_quotes(name), "choose another name");
  toml_.set(table_of("bone", bone), "name", toml_quoted(name));
  rename_in_tables(old_name, name);
  while (expand_next_pattern(bone, name) || rename_next_target(old_name, name)) {
  }
  reparse();
}

// A warp named only by its index is given that name explicitly, since targets may use it.
void RigEditor::remove_warps(std::size_t bone) {
  const std::vector<std::size_t>& bones = rig().warped_bones();
  const std::size_t first = std::ranges::find(bones, bone) - bones.begin();
  for (std::size_t warp = items_of(toml_.root(), "warp").size(); warp-- > first;) {
    if (bones[warp] == bone) {
      toml_.remove(*TomlText::find(toml_.root(), "warp"), table_of("warp", warp));
    } else {
      pin_names(spec::Family::warp, warp, warp + 1);
    }
  }
}

void RigEditor::remove_from_tables(const std::string& bone) {
  for (std::size_t i = 0; i < items_of(toml_.root(), "clip").size(); ++i) {
    if (const TomlNode* map = map_with(table_of("clip", i), bone))
      toml_.remove(*map, *TomlText::find(*map, bone));
  }
  for (const auto family : {spec::Family::spring, spec::Family::reach, spec::Family::look}) {
    const std::string_view kind = spec::group_of(family);
    for (std::size_t i = items_of(toml_.root(), kind).size(); i-- > 0;) {
      const TomlNode* named = TomlText::find(table_of(kind, i), "bone");
      if (named == nullptr) continue;
      const auto item = std::ranges::find(named->items, bone, &TomlNode::text);
      if (named->text != bone && item == named->items.end()) continue;
      if (named->items.size() > 1) {
        toml_.remove(*named, *item);
      } else if (TomlText::find(table_of(kind, i), "target") != nullptr ||
                 TomlText::find(table_of(kind, i), "ball") != nullptr) {
        toml_.remove(table_of(kind, i), *named);
      } else {
        pin_names(family, i + 1, rig().params().names(family).size());
        toml_.remove(*TomlText::find(toml_.root(), kind), table_of(kind, i));
      }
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
          has("art") || has("morph"))
        continue;
      list->key == "key" ? toml_.remove(*list, table) : toml_.set(table, "set", "{}");
      return true;
    }
  }
  return false;
}

void RigEditor::remove(std::size_t bone) {
  if (rig().bones().size() == 1) throw Error("this is the only bone", "add another first");
  const MemberNames parts = parts_of(rig(), toml_.root());
  for (std::size_t other = 0; other < items_of(toml_.root(), "bone").size(); ++other) {
    const bool is_child = std::cmp_equal(rig().bones()[other].parent, bone);
    if (is_child)
      toml_.set(table_of("bone", other), "from", toml_quoted(name_of(rig().bones()[bone].parent)));
  }
  const TomlNode& table = table_of("bone", bone);
  toml_.remove(*TomlText::find(toml_.root(), "bone"), table);
  remove_warps(bone);
  remove_from_tables(rig().bones()[bone].name);
  while (remove_next_dangling_target(params_in(toml_.root(), parts))) {
  }
  reparse();
}

void RigEditor::remove_member(spec::Family family, std::size_t index) {
  const std::string_view kind = spec::group_of(family);
  pin_names(family, index + 1, rig().params().names(family).size());
  const MemberNames parts = parts_of(rig(), toml_.root());
  const TomlNode& table = table_of(kind, index);
  toml_.remove(*TomlText::find(toml_.root(), kind), table);
  while (remove_next_dangling_target(params_in(toml_.root(), parts))) {
  }
  reparse();
}

void RigEditor::remove_animation() {
  const MemberNames parts = parts_of(rig(), toml_.root());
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
