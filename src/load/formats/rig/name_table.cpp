#include "load/formats/rig/name_table.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"

namespace animac {
namespace {

void report_unknown(const TomlValue& value, const std::string& name, const ParamTable& params,
                    spec::Family family) {
  const std::string_view kind = spec::group_of(family);
  const auto meant = closest(name, params.names(family));
  value.error(fmt::format("no {} is named {}", kind, in_quotes(name)),
              meant ? did_you_mean(*meant) : fmt::format("name a [[{}]] of this rig", kind));
}

}  // namespace

std::string name_error(const std::string& name) {
  if (trimmed(name).empty()) return "be empty";
  if (name.size() > max_name_bytes) return fmt::format("be over {} bytes long", max_name_bytes);
  if (name == "navel") return "be \"navel\"";
  if (name.starts_with('#')) return "start with #";
  if (name.find('*') != std::string::npos) return "hold *";
  return printable(name) == name ? "" : "hold control characters";
}

NameTable::NameTable(const std::vector<TomlValue>& tables, std::string_view kind)
    : kind_(kind), in_order_(tables.size()) {
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const TomlValue value = tables[i]["name"];
    const auto name = value.text();
    if (!name) continue;
    if (const std::string invalid = name_error(*name); !invalid.empty()) {
      value.error("a name may not " + invalid, "choose another");
    } else if (!try_insert(*name, i)) {
      value.error(fmt::format("the {} on line {} is already named {}", kind,
                              tables[index_.at(*name)].place().line, in_quotes(*name)),
                  "give each its own name");
    }
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    for (auto name = fmt::format("{}{}", kind, i + 1); in_order_[i].empty(); name += '_') {
      try_insert(name, i);
    }
  }
}

void NameTable::add(const std::string& name, const TomlValue& where) {
  if (const std::string invalid = name_error(name); !invalid.empty())
    throw Error(where.place(), fmt::format("the name {} may not {}", in_quotes(name), invalid),
                "choose another");
  in_order_.emplace_back();
  if (try_insert(name, in_order_.size() - 1)) return;
  throw Error(where.place(), fmt::format("a {} is already named {}", kind_, in_quotes(name)),
              "give this a name of its own");
}

std::optional<int> NameTable::find(const std::string& name) const {
  const auto found = index_.find(name);
  return found == index_.end() ? std::nullopt : std::optional(static_cast<int>(found->second));
}

bool NameTable::try_insert(const std::string& name, std::size_t index) {
  const bool free = index_.emplace(name, index).second;
  if (free) in_order_[index] = name;
  return free;
}

std::optional<std::size_t> member_named(const TomlValue& value, const ParamTable& params,
                                        spec::Family family) {
  const auto name = value.text();
  if (!name) return std::nullopt;
  const std::vector<std::string>& names = params.names(family);
  const auto found = std::ranges::find(names, *name);
  if (found != names.end()) return found - names.begin();
  report_unknown(value, *name, params, family);
  return std::nullopt;
}

std::vector<std::size_t> bones_named(const TomlValue& value, const Rig& rig) {
  constexpr std::size_t most_names = 1024;
  const std::vector<TomlValue> items =
      value.type() == TomlValue::Type::list ? value.list() : std::vector{value};
  if (items.empty() || items.size() > most_names) {
    value.error(fmt::format("this cannot list {} bones", items.size()),
                fmt::format("give from 1 to {} names", most_names));
    return {};
  }
  std::vector<bool> is_named(rig.bones().size());
  for (const TomlValue& item : items) {
    const auto name = item.text();
    if (!name) continue;
    const auto ids = name->size() > max_name_bytes ? std::vector<ParamId>()
                                                   : rig.params().match("bone." + *name + ".phi");
    if (ids.empty()) report_unknown(item, *name, rig.params(), spec::Family::bone);
    for (const ParamId id : ids) is_named[rig.params().member_of(id)] = true;
  }
  std::vector<std::size_t> bones;
  std::ranges::copy_if(rig.parents_first(), std::back_inserter(bones),
                       [&](std::size_t bone) { return is_named[bone]; });
  return bones;
}

}  // namespace animac
