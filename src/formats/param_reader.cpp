#include "formats/param_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "control/control.hpp"
#include "formats/wording.hpp"

namespace animac {
namespace {

using Type = TomlValue::Type;

constexpr std::size_t max_targets = 16384;
constexpr std::size_t max_target_bytes = 512;
constexpr std::size_t most_warnings = 20;

// The target as it is if some rig could have it, or mended if it nearly could.
std::optional<std::string> for_any_rig(std::string_view target) {
  const std::size_t first = target.find('.');
  const std::size_t last = target.rfind('.');
  const std::string_view name(first < last ? target.substr(first + 1, last - first - 1) : "");
  const std::string probe =
      name.empty() ? std::string(target)
                   : fmt::format("{}.*{}", target.substr(0, first), target.substr(last));

  const ParamTable any_rig({"any"}, {"any"});
  if (!any_rig.match(probe).empty()) return std::string(target);
  std::optional<std::string> mended = any_rig.suggest(probe);
  if (mended && !name.empty()) {
    const std::size_t star = mended->find('*');
    return fmt::format("{}{}{}", mended->substr(0, star), name, mended->substr(star + 1));
  }
  return mended;
}

}  // namespace

std::optional<double> read_param(const TomlValue& value, const ParamSpec& row) {
  if (value.type() == Type::boolean && row.value_of("on")) {
    return row.value_of(value.boolean() == true ? "on" : "off");
  }
  if (row.kind == Kind::choice || (value.type() == Type::text && !row.words.empty())) {
    return value.choice(row.words);
  }
  return value.number(row.limits.min, row.limits.max);
}

Diagnostic no_match(const ParamTable& params, std::string_view target, Place place) {
  const auto meant = params.suggest(target);
  return {std::move(place), "this rig has no value " + in_quotes(target),
          meant ? did_you_mean(*meant)
                : "`animac params RIG` lists paths like bone.NAME.phi and camera.yaw"};
}

std::vector<ParamId> TargetReader::read(const TomlValue& targets) {
  const std::vector<TomlValue> list =
      targets.type() == Type::list ? targets.list() : std::vector{targets};
  if (list.empty()) targets.fault("the list of targets is empty", "name one, like \"camera.yaw\"");

  std::vector<ParamId> ids;
  for (const TomlValue& item : list) {
    const auto target = item.text();
    if (!target) continue;
    if (target->size() > max_target_bytes) {
      item.fault(fmt::format("this target is over {} bytes long", max_target_bytes), "shorten it");
      continue;
    }
    const std::vector<ParamId> found = params_.match(*target);
    if (found.empty()) report_unmatched(item, *target);
    matches_ += found.size();
    if (++targets_ > max_targets || matches_ > max_controls) {
      throw Error(item.place(),
                  fmt::format("the file is past its limit of {} targets that name {} values in all",
                              max_targets, max_controls),
                  "use fewer or narrower ones");
    }
    ids.insert(ids.end(), found.begin(), found.end());
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

void TargetReader::report_unmatched(const TomlValue& where, std::string_view target) {
  if (warnings_ == nullptr) {
    Diagnostic fault = no_match(params_, target);
    where.fault(std::move(fault.what), std::move(fault.remedy));
  } else if (const auto meant = for_any_rig(target); meant != target) {
    where.fault("no rig has a value " + in_quotes(target),
                meant ? did_you_mean(*meant) : "`animac params --reference` lists the paths");
  } else if (++unmatched_ <= most_warnings) {
    warnings_->push_back(no_match(params_, target, where.place()));
  } else if (unmatched_ == most_warnings + 1) {
    warnings_->push_back({where.place(), "more targets from here on are not in this rig",
                          "check that the map is meant for it"});
  }
}

}  // namespace animac
