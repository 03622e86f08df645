#include "load/formats/show_file.hpp"

#include <fmt/format.h>

#include <map>

#include "load/formats/controls/control_reader.hpp"
#include "load/formats/controls/scene_file.hpp"

namespace animac {
namespace {

MapFile read_entry(const TomlValue& root, const TomlValue& entry, const Rig& rig,
                   std::vector<ParamValue>& settings) {
  MapFile map;
  TargetReader targets(rig.params(), &map.warnings);
  settings = read_settings(entry["set"], rig.params(), targets);
  map.scenes = read_scenes(entry, rig.params(), targets);
  map.controls = read_controls(root, rig, targets);
  map.replaces_default = replaces_default_map(root);
  return map;
}

std::optional<std::string> read_osc(const TomlValue& value) {
  if (value.type() != TomlValue::Type::number) return value.text();
  return std::to_string(value.integer(0, 65535).value_or(0));
}

}  // namespace

ShowFile read_show(TomlFile& file) {
  const TomlValue root = file.root();
  const std::filesystem::path folder = std::filesystem::path(file.name()).parent_path();
  const auto path_in = [&](const TomlValue& value) -> std::optional<std::string> {
    const auto text = value.text();
    return text ? std::optional((folder / *text).string()) : std::nullopt;
  };
  ShowFile show{.setup = read_setup(root, folder),
                .midi = root["midi"].texts(),
                .serial = root["serial"].texts(),
                .osc = read_osc(root["osc"]),
                .input_device = root["input_device"].text(),
                .sound = path_in(root["sound"]),
                .midi_file = path_in(root["midi_file"]),
                .monitor = root["monitor"].text()};

  const std::vector<TomlValue> entries = root["rig"].tables();
  if (root["rig"].type() == TomlValue::Type::list &&
      (entries.empty() || entries.size() > max_set_list)) {
    throw Error(root["rig"].place(), fmt::format("the set list has {} rigs", entries.size()),
                fmt::format("give it from 1 to {}", max_set_list));
  }
  std::map<std::string, int> turns;
  for (const TomlValue& table : entries) {
    ShowFile::Entry& entry = show.set_list.emplace_back();
    entry.rig = path_or_name(table.required("file", "\"dancer\"").text().value_or(""), folder);
    const std::string stem = std::filesystem::path(entry.rig).stem().string();
    const int turn = ++turns[stem];
    entry.name = turn == 1 ? stem : fmt::format("{}-{}", stem, turn);
    for (const TomlValue& parent : {root, table}) {
      for (const std::string& map : parent["maps"].texts())
        entry.maps.push_back(path_or_name(map, folder));
    }
    std::vector<ParamValue> unused;
    read_entry(root, table, any_rig(), unused);
  }
  file.finish();
  return show;
}

MapFile read_show_entry(TomlFile& file, std::size_t entry, Rig& rig) {
  std::vector<ParamValue> settings;
  MapFile map = read_entry(file.root(), file.root()["rig"].tables().at(entry), rig, settings);
  file.finish();
  for (const auto [id, value] : settings) rig.set_rest(id, value);
  return map;
}

}  // namespace animac
