#include "core/rig/param_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <utility>

#include "core/base/text.hpp"

namespace animac {
namespace {

// "bone.left.arm.phi" is the group "bone", the name "left.arm" and the field "phi".
struct PathParts {
  explicit PathParts(std::string_view path) {
    const std::size_t first = path.find('.');
    const std::size_t last = path.rfind('.');
    group = path.substr(0, first);
    if (first == std::string_view::npos) return;
    field = path.substr(last + 1);
    if (last > first) name = path.substr(first + 1, last - first - 1);
  }

  std::string_view group;
  std::optional<std::string_view> name;
  std::string_view field;
};

// The word itself if it matches one of the candidates, or else the nearest of them.
std::optional<std::string> corrected_word(std::string_view word,
                                          std::span<const std::string> candidates) {
  const auto fits = [&](const std::string& candidate) { return glob_matches(word, candidate); };
  return std::ranges::any_of(candidates, fits) ? std::string(word) : closest(word, candidates);
}

std::vector<std::string> each(std::span<const ParamSpec> rows, auto&& part) {
  std::vector<std::string> parts;
  for (const ParamSpec& row : rows) parts.emplace_back(std::invoke(part, row));
  return parts;
}

MemberNames member_names_of(std::vector<std::string> bones, std::vector<std::string> oscillators,
                            std::vector<std::string> followers) {
  MemberNames member_names;
  member_names[spec::Family::bone] = std::move(bones);
  member_names[spec::Family::oscillator] = std::move(oscillators);
  member_names[spec::Family::follower] = std::move(followers);
  return member_names;
}

}  // namespace

ParamTable::Family::Family(std::span<const ParamSpec> family_rows,
                           std::vector<std::string> member_names, std::size_t first_id)
    : rows(family_rows), names(std::move(member_names)), first(first_id) {
  for (std::size_t i = 0; i < names.size(); ++i) by_name.emplace(names[i], i);
}

std::vector<std::size_t> ParamTable::Family::members(std::string_view pattern) const {
  std::vector<std::size_t> found;
  if (pattern.starts_with('#')) {
    std::size_t number = 0;
    const char* last = pattern.data() + pattern.size();
    const bool whole = std::from_chars(pattern.data() + 1, last, number).ptr == last;
    if (whole && number >= 1 && number <= names.size()) found.push_back(number - 1);
  } else if (pattern.find('*') == std::string_view::npos) {
    if (const auto it = by_name.find(pattern); it != by_name.end()) found.push_back(it->second);
  } else {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (glob_matches(pattern, names[i])) found.push_back(i);
    }
  }
  return found;
}

std::vector<std::string> note_names() {
  std::vector<std::string> names(max_notes);
  for (std::size_t i = 0; i < max_notes; ++i) names[i] = std::to_string(i + 1);
  return names;
}

ParamTable::ParamTable(MemberNames member_names) {
  member_names[spec::Family::note] = note_names();
  for (const ParamSpec& row : spec::rig_rows) specs_.push_back(&row);
  families_.reserve(spec::families.size());
  for (std::size_t kind = 0; kind < spec::families.size(); ++kind) {
    const Family& added = families_.emplace_back(
        spec::families[kind], std::move(member_names.names[kind]), specs_.size());
    for (std::size_t i = 0; i < added.names.size(); ++i) {
      for (const ParamSpec& row : added.rows) specs_.push_back(&row);
    }
  }
}

ParamTable::ParamTable(std::vector<std::string> bone_names,
                       std::vector<std::string> oscillator_names,
                       std::vector<std::string> follower_names)
    : ParamTable(member_names_of(std::move(bone_names), std::move(oscillator_names),
                                 std::move(follower_names))) {}

MemberNames ParamTable::member_names() const {
  MemberNames member_names;
  std::ranges::transform(families_, member_names.names.begin(), &Family::names);
  return member_names;
}

const ParamTable::Family* ParamTable::family(std::string_view group) const {
  for (const Family& candidate : families_) {
    if (candidate.rows.front().group() == group) return &candidate;
  }
  return nullptr;
}

std::string ParamTable::path(ParamId id) const {
  const ParamSpec& row = spec(id);
  const Family* owner = family(row.group());
  if (owner == nullptr) return std::string(row.path);
  return fmt::format("{}.{}.{}", row.group(), owner->names[member_of(id)], row.field());
}

Values ParamTable::defaults() const {
  Values values(size());
  std::ranges::transform(specs_, values.begin(), &ParamSpec::default_value);
  return values;
}

std::vector<ParamId> ParamTable::match(std::string_view target) const {
  const PathParts parts(target);
  std::vector<ParamId> ids;
  if (!parts.name) {
    for (ParamId id = 0; id < spec::rig_rows.size(); ++id) {
      if (spec(id).group() == parts.group && glob_matches(parts.field, spec(id).field())) {
        ids.push_back(id);
      }
    }
  } else if (const Family* owner = family(parts.group)) {
    for (const std::size_t member : owner->members(*parts.name)) {
      for (std::size_t row = 0; row < owner->rows.size(); ++row) {
        if (glob_matches(parts.field, owner->rows[row].field())) {
          ids.push_back(owner->id(member, row));
        }
      }
    }
  }
  // If a * in the field matches a row of version 1, later rows are left out, so that "bone.arm.*"
  // in a stored file keeps its meaning.
  const auto is_later = [this](ParamId id) { return spec(id).since > 1; };
  if (!std::ranges::all_of(ids, is_later)) std::erase_if(ids, is_later);
  return ids;
}

std::optional<std::string> ParamTable::suggest(std::string_view target) const {
  const PathParts parts(target);
  if (!parts.name) {
    if (of(spec::Family::bone).by_name.contains(parts.group)) return fmt::format("bone.{}", target);
    return closest(target, each(spec::rig_rows, &ParamSpec::path));
  }
  std::vector<std::string> groups;
  groups.reserve(families_.size());
  for (const Family& kind : families_) groups.emplace_back(kind.rows.front().group());
  const auto group = closest(parts.group, groups);
  const Family* owner = group ? family(*group) : nullptr;
  if (owner == nullptr) return std::nullopt;
  const auto name = owner->members(*parts.name).empty() ? closest(*parts.name, owner->names)
                                                        : std::string(*parts.name);
  const auto field = corrected_word(parts.field, each(owner->rows, &ParamSpec::field));
  if (!name || !field) return std::nullopt;
  return fmt::format("{}.{}.{}", owner->rows.front().group(), *name, *field);
}

}  // namespace animac
