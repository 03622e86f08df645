#include "load/formats/show_file.hpp"

#include <fmt/format.h>

#include <map>
#include <span>

#include "load/formats/controls/control_reader.hpp"
#include "load/formats/controls/scene_file.hpp"

namespace animac {
namespace {

std::optional<double> read_tempo(const TomlValue& entry) {
  const Range limits = spec::rig_rows[param_id("tempo.bpm")].limits;
  return entry["tempo"].number(limits.min, limits.max);
}

MapFile read_entry(const TomlValue& root, const TomlValue& entry, const Rig& rig,
                   std::vector<ParamValue>& settings) {
  MapFile map;
  TargetReader targets(rig.params(), &map.warnings);
  settings = read_settings(entry["set"], rig.params(), targets);
  if (const std::optional<double> bpm = read_tempo(entry))
    settings.push_back({param_id("tempo.bpm"), static_cast<float>(*bpm)});
  map.scenes = read_scenes(entry, rig.params(), targets);
  map.controls = read_controls(root, rig, targets);
  map.replaces_default = replaces_default_map(root);
  return map;
}

bool is_this_machine(std::string_view host) {
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == host.npos);
}

// A show may come from a stranger, so only a flag can open a port to the network.
void leave_out_host(std::string& text, std::string_view key, const TomlValue& root,
                    std::optional<Diagnostic>& warning) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos || is_this_machine(text.substr(0, colon))) return;
  warning = {root[key].place(), fmt::format("a show's `{}` listens to this machine alone", key),
             fmt::format("play with --{} {} to listen to the network", key, text)};
  text.erase(0, colon + 1);
}

std::optional<std::string> read_osc(const TomlValue& value) {
  if (value.type() != TomlValue::Type::number) return value.text();
  return std::to_string(value.integer(0, 65535).value_or(0));
}

std::optional<std::string> read_path(const TomlValue& value, const std::filesystem::path& folder) {
  const std::optional<std::string> text = value.text();
  if (text && text->empty()) value.error("this names no file", "name one, or leave it out");
  return text ? std::optional((folder / *text).string()) : std::nullopt;
}

std::string digest_of(const TomlValue& settings) {
  std::string digest;
  if (settings.type() != TomlValue::Type::table) return digest;
  for (const auto& [path, value] : settings.entries()) {
    const TomlValue::Type type = value.type();
    digest += fmt::format("{}={}{}{};", path,
                          type == TomlValue::Type::number ? value.number().value_or(0) : 0,
                          type == TomlValue::Type::text ? value.text().value_or("") : "",
                          type == TomlValue::Type::boolean && value.boolean().value_or(false));
  }
  return digest;
}

void read_piece(const TomlValue& table, const std::filesystem::path& folder, ShowFile::Entry& entry,
                std::vector<Diagnostic>& warnings) {
  constexpr double least_piece_s = 0.01;
  entry.transition = {
      static_cast<TransitionKind>(table["transition"].choice(transition_words).value_or(0)),
      table["fade"].number(0, max_fade_s).value_or(0)};
  entry.start = static_cast<PieceStart>(table["start"].choice(piece_start_words).value_or(0));
  entry.sound = read_path(table["sound"], folder);
  entry.midi_file = read_path(table["midi_file"], folder);
  entry.tape = read_path(table["tape"], folder);
  entry.tempo_bpm = read_tempo(table);
  entry.length_s = table["length"].number(least_piece_s, max_piece_s);
  entry.then = static_cast<PieceEnd>(table["then"].choice(piece_end_words).value_or(0));
  entry.settings = digest_of(table["set"]);
  if (entry.then == PieceEnd::next && !entry.length_s && !entry.has_files()) {
    warnings.push_back({table["then"].place(), entry.name + " has no end, and so stays",
                        "give it a length, a sound, a tape or a MIDI file"});
  }
}

// Names count the turns of a rig, and so change with the order.
bool is_alike(ShowFile::Entry entry, const ShowFile::Entry& other) {
  entry.name = other.name;
  return entry == other;
}

}  // namespace

ShowFile read_show(TomlFile& file) {
  const TomlValue root = file.root();
  const std::filesystem::path folder = std::filesystem::path(file.name()).parent_path();
  ShowFile show{.setup = read_setup(root, folder),
                .midi = root["midi"].texts(),
                .serial = root["serial"].texts(),
                .input_device = root["input_device"].text(),
                .sound = read_path(root["sound"], folder),
                .midi_file = read_path(root["midi_file"], folder),
                .monitor = root["monitor"].text()};
  show.osc = read_osc(root["osc"]);
  if (show.osc) leave_out_host(*show.osc, "osc", root, show.osc_warning);
  for (std::string& tracker : show.setup.vmc)
    leave_out_host(tracker, "vmc", root, show.vmc_warning);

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
    read_piece(table, folder, entry, show.warnings);
  }
  file.finish();
  return show;
}

std::optional<std::size_t> find_again(const ShowFile& before, std::size_t entry,
                                      const ShowFile& after) {
  using Entry = ShowFile::Entry;
  const std::span<const Entry> old = before.set_list, list = after.set_list;
  const Entry& wanted = old[entry];
  const auto is_twin = [&](const Entry& other) { return is_alike(other, wanted); };
  const auto is_edit = [&](const Entry& other) {
    return other.rig == wanted.rig &&
           std::ranges::none_of(old, [&](const Entry& known) { return is_alike(known, other); });
  };
  const auto all_where = [&](const auto& fits) {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (fits(list[i])) places.push_back(i);
    }
    return places;
  };

  // Edited where it stands; moved; moved and edited; or edited to be like another.
  const std::vector<std::size_t> twins = all_where(is_twin);
  const bool is_one_short = std::ssize(twins) < std::ranges::count_if(old, is_twin);
  if (is_one_short && list.size() == old.size() && list[entry].rig == wanted.rig &&
      !is_twin(list[entry]) && (twins.empty() || is_edit(list[entry])))
    return entry;
  const auto turn = static_cast<std::size_t>(std::ranges::count_if(old.first(entry), is_twin));
  if (!twins.empty()) return twins[std::min(turn, twins.size() - 1)];
  if (const auto edits = all_where(is_edit); !edits.empty()) return edits.front();
  const auto named = all_where([&](const Entry& other) { return other.name == wanted.name; });
  const auto has_its_rig = [&](const Entry& other) { return other.rig == wanted.rig; };
  const bool was_removed =
      std::ranges::count_if(list, has_its_rig) < std::ranges::count_if(old, has_its_rig) &&
      list.size() < old.size();
  return named.empty() || was_removed ? std::nullopt : std::optional(named.front());
}

MapFile read_show_entry(TomlFile& file, std::size_t entry, Rig& rig) {
  std::vector<ParamValue> settings;
  MapFile map = read_entry(file.root(), file.root()["rig"].tables().at(entry), rig, settings);
  file.finish();
  for (const auto [id, value] : settings) rig.set_rest(id, value);
  return map;
}

}  // namespace animac
