#include "load/formats/rig/param_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

#include "core/base/message_format.hpp"
#include "core/control/control.hpp"

namespace animac {
namespace {

using Type = TomlValue::Type;

constexpr std::size_t max_targets = 65536;
constexpr std::size_t max_patterns = 1024;  // each is tried on every name
constexpr std::size_t max_target_bytes = 512;
constexpr std::size_t most_warnings = 20;

// The name in "bone.NAME.phi". Empty for a path like "camera.yaw".
std::string_view name_in(std::string_view target) {
  const std::size_t first = target.find('.');
  const std::size_t last = target.rfind('.');
  return first < last ? target.substr(first + 1, last - first - 1) : "";
}

std::string renamed(std::string_view target, std::string_view name) {
  if (name_in(target).empty()) return std::string(target);
  return fmt::format("{}.{}{}", target.substr(0, target.find('.')), name,
                     target.substr(target.rfind('.')));
}

bool fits_some_rig(std::string_view target) {
  return !any_rig().params().match(renamed(target, "*")).empty();
}

}  // namespace

const Rig& any_rig() {
  static const Rig rig = [] {
    MemberNames member_names;
    member_names.names.fill({"any"});
    return Rig(member_names, {Bone{"any"}});
  }();
  return rig;
}

std::optional<double> read_param(const TomlValue& value, const ParamSpec& row) {
  if (value.type() == Type::boolean && row.value_of("on")) {
    return row.value_of(value.boolean() == true ? "on" : "off");
  }
  if (row.kind == Kind::choice || (value.type() == Type::text && !row.words.empty())) {
    return value.choice(row.words);
  }
  const std::optional<double> number = value.number();
  return !number || row.limits.holds(*number) ? number
                                              : value.number(row.limits.min, row.limits.max);
}

Diagnostic no_match_error(const ParamTable& params, std::string_view target, SourceLocation place) {
  std::string remedy = "`animac params RIG` lists paths like bone.NAME.phi and camera.yaw";
  if (const auto meant = params.suggest(target)) {
    remedy = did_you_mean(*meant);
  } else if (fits_some_rig(target)) {
    remedy = fmt::format("name one of its {}s in place of {}", target.substr(0, target.find('.')),
                         in_quotes(name_in(target)));
  }
  return {std::move(place), "this rig has no value " + in_quotes(target), std::move(remedy)};
}

std::vector<ParamId> TargetReader::match(std::string_view target, const TomlValue& where) {
  if (target.size() > max_target_bytes) {
    where.error(fmt::format("this target is over {} bytes long", max_target_bytes), "shorten it");
    return {};
  }
  std::vector<ParamId> found =
      params_.match(&params_ == &any_rig().params() ? renamed(target, "*") : std::string(target));
  if (found.empty()) report_unmatched(where, target);
  const auto count = [&](std::size_t& total, std::size_t more, std::size_t most, const char* what) {
    total += more;
    if (total <= most) return;
    throw Error(where.place(), fmt::format("the file names over {} {}", most, what),
                "use fewer or narrower targets");
  };
  count(targets_, 1, max_targets, "targets");
  count(patterns_, name_in(target).find('*') == std::string_view::npos ? 0 : 1, max_patterns,
        "targets with * in the name");
  count(matches_, found.size(), max_controls, "values as targets");
  return found;
}

std::vector<Target> TargetReader::expand_target(const std::string& target, const TomlValue& where,
                                                int strips) {
  const std::string_view name = strips > 0 && target.starts_with("bone.") ? name_in(target) : "";
  const bool selected = name == "#selected";
  int strip = 0;
  if (constexpr std::string_view word = "#strip"; name.starts_with(word)) {
    const char* last = name.data() + name.size();
    if (std::from_chars(name.data() + word.size(), last, strip).ptr != last || strip < 1 ||
        strip > strips) {
      where.error(
          "there is no " + in_quotes(name),
          fmt::format("count from #strip1 to #strip{}, or set strips at the top of the file",
                      strips));
      return {};
    }
  }

  std::vector<Target> found;
  for (const ParamId id : match(selected || strip > 0 ? renamed(target, "*") : target, where)) {
    const auto bone = static_cast<int>(params_.bone_of(id).value_or(0));
    if (strip > 0 && bone % strips != strip - 1) {
      --matches_;
    } else {
      found.push_back({id, strip > 0 ? bone / strips + 1 : 0, selected ? bone + 1 : 0});
    }
  }
  return found;
}

std::vector<Target> TargetReader::read_with_strips(const TomlValue& targets, int strips) {
  const std::vector<TomlValue> list =
      targets.type() == Type::list ? targets.list() : std::vector{targets};
  if (list.empty()) targets.error("the list of targets is empty", "name one, like \"camera.yaw\"");

  std::vector<Target> all;
  std::set<Target> seen;
  for (const TomlValue& item : list) {
    const auto text = item.text();
    if (!text) continue;
    for (const Target& target : expand_target(*text, item, strips)) {
      if (seen.insert(target).second) all.push_back(target);
    }
  }
  return all;
}

std::vector<ParamId> TargetReader::read(const TomlValue& targets) {
  const std::vector<Target> found = read_with_strips(targets, 0);
  std::vector<ParamId> ids(found.size());
  std::ranges::transform(found, ids.begin(), &Target::id);
  return ids;
}

void TargetReader::report_unmatched(const TomlValue& where, std::string_view target) {
  if (warnings_ == nullptr) {
    Diagnostic error = no_match_error(params_, target);
    where.error(std::move(error.what), std::move(error.remedy));
  } else if (!fits_some_rig(target)) {
    const auto meant = any_rig().params().suggest(renamed(target, "*"));
    where.error("no rig has a value " + in_quotes(target),
                meant ? did_you_mean(renamed(*meant, name_in(target)))
                      : "`animac params --reference` lists the paths");
  } else if (++unmatched_ <= most_warnings) {
    warnings_->push_back(no_match_error(params_, target, where.place()));
  } else if (unmatched_ == most_warnings + 1) {
    warnings_->push_back({where.place(), "more targets from here on are not in this rig",
                          "check that the map is meant for it"});
  }
}

}  // namespace animac
