#include "load/formats/controls/scene_file.hpp"

#include <fmt/format.h>

#include <map>

#include "load/formats/controls/map_file.hpp"

namespace animac {
namespace {

// As text, so that it does not depend on the rig.
struct StoredScene {
  std::string head;
  bool whole = false;
  std::string values;
};

std::string line(std::string_view key, std::string_view value) {
  return fmt::format("{} = {}\n", key, value);
}

std::string toml_literal(const TomlValue& value) {
  if (value.type() == TomlValue::Type::text) return toml_quoted(value.text().value_or(""));
  if (value.type() == TomlValue::Type::boolean) return value.boolean() == true ? "true" : "false";
  return fmt::format("{}", value.number().value_or(0));
}

std::map<int, StoredScene> read_stored(TomlFile& file) {
  file.root().reject_key("control", "storing a scene would erase these controls",
                         "move them to a map");
  check_map(file);
  std::map<int, StoredScene> scenes;
  int number = 0;
  for (const TomlValue& table : file.root()["scene"].tables()) {
    number = table["number"].integer(1, max_scenes).value_or(number + 1);
    StoredScene& scene = scenes[number] = {.whole = table["whole"].boolean().value_or(false)};
    for (const char* key : {"name", "time"}) {
      if (table.has(key)) scene.head += line(key, toml_literal(table[key]));
    }
    for (const auto& [target, value] : table["set"].entries())
      scene.values += line(toml_quoted(target), toml_literal(value));
  }
  return scenes;
}

}  // namespace

std::vector<ParamValue> read_settings(const TomlValue& table, const ParamTable& params,
                                      TargetReader& targets) {
  std::map<ParamId, float> values;
  const auto entries = table.entries();
  for (const bool patterns : {true, false}) {
    for (const auto& [target, value] : entries) {
      if ((target.find('*') != std::string::npos) != patterns) continue;
      for (const ParamId id : targets.match(target, value)) {
        values[id] = params.spec(id).constrain(read_param(value, params.spec(id)).value_or(0));
      }
    }
  }
  std::vector<ParamValue> settings;
  settings.reserve(values.size());
  for (const auto& [id, value] : values) settings.push_back({id, value});
  return settings;
}

std::vector<Scene> read_scenes(const TomlValue& parent, const ParamTable& params,
                               TargetReader& targets) {
  std::vector<Scene> scenes;
  int number = 0;
  for (const TomlValue& table : parent["scene"].tables()) {
    number = table["number"].integer(1, max_scenes).value_or(number + 1);
    if (number > max_scenes) {
      throw Error(table.place(), fmt::format("this would be scene {}", number),
                  fmt::format("keep to {} scenes", max_scenes));
    }
    scenes.push_back({.number = number,
                      .name = table["name"].text().value_or(""),
                      .settings = read_settings(table["set"], params, targets),
                      .whole = table["whole"].boolean().value_or(false),
                      .time_s = table["time"].number(0, 3600)});
  }
  return scenes;
}

std::string with_scene(TomlFile* file, int number, const std::vector<ParamValue>& settings,
                       const ParamTable& params) {
  std::map<int, StoredScene> scenes =
      file != nullptr ? read_stored(*file) : std::map<int, StoredScene>{};
  StoredScene& scene = scenes[number];
  scene.whole = true;
  scene.values.clear();
  for (const auto [id, value] : settings) {
    const std::span<const std::string_view> words = params.spec(id).words;
    const bool is_word = params.spec(id).kind == Kind::choice;
    scene.values += line(
        toml_quoted(params.path(id)),
        is_word ? toml_quoted(words[static_cast<std::size_t>(value)]) : fmt::format("{}", value));
  }

  std::string text =
      fmt::format("# Scenes stored while playing. Each store rewrites this file.\nformat = {}\n",
                  newest_format);
  for (const auto& [each, stored] : scenes) {
    text += fmt::format("\n[[scene]]\nnumber = {}\n{}whole = {}\n[scene.set]\n{}", each,
                        stored.head, stored.whole, stored.values);
  }
  return text;
}

}  // namespace animac
