#include "load/formats/rig/keyframe_reader.hpp"

#include <fmt/format.h>

#include <map>

#include "core/base/message_format.hpp"

namespace animac {
namespace {

struct WrittenKey {
  Key key;
  TomlValue where;
};

Ease read_ease(const TomlValue& value) {
  if (value.type() != TomlValue::Type::list)
    return {static_cast<Ease::Kind>(value.choice(Ease::words).value_or(0))};
  const std::vector<TomlValue> numbers = value.list();
  Ease ease{Ease::Kind::bezier};
  if (numbers.size() != ease.handles.size()) {
    value.error("a curve has two handles", "give x1, y1, x2 and y2, like [0.4, 0, 0.2, 1]");
    return {};
  }
  for (std::size_t i = 0; i < numbers.size(); ++i)
    ease.handles[i] = static_cast<float>(
        (i % 2 == 0 ? numbers[i].number(0, 1) : numbers[i].number(-100, 100)).value_or(0));
  return ease;
}

// A path that is spelt out wins over a pattern.
std::map<ParamId, std::pair<double, TomlValue>> read_set(const TomlValue& set,
                                                         const ParamTable& params,
                                                         TargetReader& targets) {
  std::map<ParamId, std::pair<double, TomlValue>> values;
  const auto entries = set.entries();
  for (const bool patterns : {true, false}) {
    for (const auto& [target, value] : entries) {
      if ((target.find('*') != std::string::npos) != patterns) continue;
      for (const ParamId id : targets.match(target, value)) {
        if (params.spec(id).group() == "keys") {
          value.error("a key cannot move the keys' own " + in_quotes(target),
                      "set it under [keys]");
        } else if (const auto number = read_param(value, params.spec(id))) {
          values.insert_or_assign(id, std::pair(*number, value));
        }
      }
    }
  }
  return values;
}

}  // namespace

Keyframes read_keys(const TomlValue& parent, const Rig& rig, TargetReader& targets, double latest) {
  constexpr double same_time = 1e-5;
  std::map<ParamId, std::map<double, WrittenKey>> written;
  for (const TomlValue& table : parent["key"].tables()) {
    const auto time = table.required("time", "0.5").number(0, latest);
    const Ease ease = read_ease(table["ease"]);
    for (const auto& [id, setting] :
         read_set(table.required("set", "{ \"bone.arm.phi\" = 90 }"), rig.params(), targets)) {
      if (!time) continue;
      const auto& [value, where] = setting;
      std::map<double, WrittenKey>& keys = written[id];
      const auto other = keys.lower_bound(*time - same_time);
      if (other == keys.end() || other->first > *time + same_time) {
        keys.emplace(*time, WrittenKey{{*time, value, ease}, where});
      } else if (other->second.key.value != value) {
        where.error(
            fmt::format("this clashes with the key on line {}, which also sets {} at {}",
                        other->second.where.place().line, in_quotes(rig.params().path(id)), *time),
            "move one of them; for a jump, give the later ease = \"hold\"");
      }
    }
  }

  std::vector<Track> tracks;
  for (const auto& [id, keys] : written) {
    Track& track = tracks.emplace_back(Track{id});
    for (const auto& [time, key] : keys) track.keys.push_back(key.key);
  }
  return {rig, std::move(tracks)};
}

}  // namespace animac
