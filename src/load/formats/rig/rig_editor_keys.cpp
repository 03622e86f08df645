// `RigEditor`'s edits to [[key]] tables.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "load/formats/rig/rig_editor.hpp"

namespace animac {
namespace {

constexpr double key_time_tolerance = 5e-4;  // times are written to a thousandth

std::string format_key_time(double time) {
  return fmt::format("{}", std::round(std::max(time, 0.0) * 1000) / 1000);
}

bool is_at(const TomlNode& table, double time) {
  const TomlNode* own = TomlText::find(table, "time");
  return own != nullptr && std::abs(own->number - time) <= key_time_tolerance;
}

const Track* track_of(const Keyframes& keys, ParamId id) {
  const auto found = std::ranges::find(keys.tracks(), id, &Track::id);
  return found != keys.tracks().end() ? &*found : nullptr;
}

}  // namespace

std::vector<std::string> key_lines(const ParamTable& params, double time,
                                   std::span<const ParamValue> settings) {
  std::vector<std::string> lines{fmt::format("time = {:.9g}", time)};
  for (const auto [id, value] : settings) {
    const std::string word = params.spec(id).format(value);
    lines.push_back(fmt::format(
        "set.{} = {}", toml_quoted(params.path(id)),
        params.spec(id).value_of(word) ? toml_quoted(word) : fmt::format("{:.6g}", value)));
  }
  return lines;
}

std::span<const TomlNode> RigEditor::key_tables() const { return items_of(toml_.root(), "key"); }

std::vector<double> RigEditor::key_times() const {
  std::vector<double> times;
  for (const Track& track : keys().tracks())
    std::ranges::transform(track.keys, std::back_inserter(times), &Key::time);
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

// Rewrites all keys at that time, one table for each ease, since a pattern in one of them may cover
// a parameter that is changing.
void RigEditor::rewrite_keys(double time, std::span<const ParamValue> settings,
                             std::span<const ParamId> dropped) {
  std::map<std::string, std::vector<ParamValue>> by_ease;
  const auto ease_of = [](const Ease& ease) {
    return ease.kind == Ease::Kind::bezier
               ? fmt::format("[{}]", fmt::join(ease.handles, ", "))
               : toml_quoted(Ease::words[static_cast<std::size_t>(ease.kind)]);
  };
  std::map<ParamId, Ease> eases;
  for (const Track& track : keys().tracks()) {
    for (const Key& key : track.keys) {
      if (std::abs(key.time - time) > key_time_tolerance) continue;
      eases[track.id] = key.ease;
      if (std::ranges::count(settings, track.id, &ParamValue::id) +
              std::ranges::count(dropped, track.id) ==
          0)
        by_ease[ease_of(key.ease)].push_back({track.id, static_cast<float>(key.value)});
    }
  }
  for (const ParamValue& setting : settings) {
    const auto old = eases.find(setting.id);
    by_ease[ease_of(old != eases.end() ? old->second : Ease{Ease::Kind::spline})].push_back(
        setting);
  }

  for (std::size_t i = key_tables().size(); i-- > 0;) {
    if (is_at(key_tables()[i], time))
      toml_.remove(*TomlText::find(toml_.root(), "key"), key_tables()[i]);
  }
  std::vector<std::vector<std::string>> tables;
  for (const auto& [ease, kept] : by_ease) {
    std::vector<std::string>& lines = tables.emplace_back(key_lines(rig().params(), time, kept));
    lines.insert(lines.begin() + 1, "ease = " + ease);
  }
  if (!tables.empty()) toml_.append("key", tables);
  reparse();
}

// A parameter that was constant up to the previous key gets a key there too, so it starts to move
// only from then.
void RigEditor::set_key(double time, std::span<const ParamValue> settings) {
  time = std::round(std::max(time, 0.0) * 1000) / 1000;
  const std::vector<double> times = key_times();
  const auto next = std::ranges::lower_bound(times, time - key_time_tolerance);
  const double before = next != times.begin() ? next[-1] : 0;
  std::vector<ParamValue> held;
  for (const auto [id, value] : settings) {
    const Track* track = track_of(keys(), id);
    if (track == nullptr) held.push_back({id, rig().rest()[id]});
    if (track != nullptr && track->keys.back().time < before - key_time_tolerance)
      held.push_back({id, static_cast<float>(track->keys.back().value)});
  }
  if (!held.empty() && time > before + key_time_tolerance) rewrite_keys(before, held, {});

  // If no parameter is overridden, the key holds the current pose.
  std::vector<ParamValue> all(settings.begin(), settings.end());
  for (const Track& track :
       settings.empty() ? std::span(keys().tracks()) : std::span<const Track>())
    all.push_back({track.id, static_cast<float>(track.value_at(time))});
  rewrite_keys(time, all, {});
}

void RigEditor::remove_keys(double time) {
  std::vector<ParamId> all(keys().tracks().size());
  std::ranges::transform(keys().tracks(), all.begin(), &Track::id);
  rewrite_keys(time, {}, all);
}

void RigEditor::set_in_keys(double time, std::string_view field, const std::string& value) {
  for (std::size_t i = 0; i < key_tables().size(); ++i) {
    if (is_at(key_tables()[i], time)) toml_.set(key_tables()[i], field, value);
  }
  reparse();
}

void RigEditor::move_keys(double time, double to) {
  set_in_keys(time, "time", format_key_time(to));
}

void RigEditor::ease_keys(double time, std::string_view ease) {
  set_in_keys(time, "ease", toml_quoted(ease));
}

}  // namespace animac
