#include "app/edit/learned_map.hpp"

#include <fmt/format.h>

#include <ranges>

#include "load/formats/controls/knob_reader.hpp"
#include "load/formats/controls/map_file.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"
#include "media/toml_append.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_map_undos = 200;

std::optional<std::string> bytes_if_there(const fs::path& file) {
  std::error_code unknown;
  return exists(file, unknown) ? std::optional(read_text_bytes(file)) : std::nullopt;
}

void put_back(const fs::path& file, const std::optional<std::string>& bytes) {
  if (bytes) return write_file(file, *bytes);
  if (std::error_code cause; !remove(file, cause) && cause)
    throw write_failure(file.string(), cause);
}

Error changed_elsewhere(const fs::path& file) {
  return {{file.string()}, "this has been changed by another program", "so it is left as it is"};
}

// Without default_map = true, a first control would disable the default map.
void append_controls(const fs::path& file, const std::string& tables) {
  std::string top = fmt::format("format = {}\ndefault_map = true\n", newest_format);
  if (exists(file)) {
    TomlFile toml = read_toml(file);
    top =
        toml.root().has("control") || toml.root().has("default_map") ? "" : "default_map = true\n";
  } else {
    create_folder(file.parent_path());
  }
  append_to_toml(file, tables, top);
}

MapEditor open_map(const fs::path& file) {
  return {bytes_if_there(file) ? read_toml(file).text() : "", file.string()};
}

void edit_map(const fs::path& file, const std::function<void(MapEditor&)>& change) {
  MapEditor map = open_map(file);
  change(map);
  write_file(file, encode_like(read_text_bytes(file), map.text()));
}

// Its tables are known by their places, so it must still be what was loaded.
void check_still_loaded(const fs::path& file, const Program& program) {
  const auto own = std::ranges::find_if(program.controls, [&](const Control& control) {
    return control.file && control.file->name == file.string();
  });
  if (own != program.controls.end() && read_toml(file).text() != own->file->text)
    throw changed_elsewhere(file);
}

bool is_same_mapping(const Control& a, const Control& b) {
  return a.file == b.file && a.table == b.table && a.target == b.target;
}

// Copies a mapping to the end of the file, or if `lines` are given puts those in its place, and
// returns its table. That takes the whole knob, so its other mappings come too, in their order.
std::size_t copy_into(const fs::path& file, const Program& program, const Mapping& mapping,
                      const std::string& lines = "") {
  const Control& wanted = mapping.control();
  std::vector<Mapping> copies = mappings_of(program);
  std::erase_if(copies, [&](const Mapping& other) {
    const Knob& knob = other.control().knob;
    return other.state == Mapping::State::replaced || other.control().layer < wanted.layer ||
           knob.source != wanted.knob.source || knob.number != wanted.knob.number ||
           (knob.channels & wanted.knob.channels).none();
  });
  std::ranges::sort(copies, {}, [](const Mapping& each) {
    return std::pair(each.control().layer, each.control().table);
  });

  const int strips = open_map(file).strips();
  std::string tables;
  std::size_t from_end = 0;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    const Control& control = copies[i].control();
    const bool is_wanted = is_same_mapping(control, wanted);
    if (is_wanted) from_end = copies.size() - i;
    tables += fmt::format(
        "{}[[control]]\n{}{}", i > 0 ? "\n" : "",
        is_wanted && !lines.empty() ? lines : table_text(control, program.rig, strips),
        i == 0 || copies[i - 1].control().layer != control.layer ? "alone = true\n" : "");
  }
  if (from_end == 0) throw Error("this mapping is no longer in force", "choose another");
  append_controls(file, tables);
  edit_map(file, [&](MapEditor& map) {
    for (const Mapping& copy : std::views::reverse(copies)) {
      if (is_from_file(copy, file)) map.remove(copy.control().table);
    }
  });
  return open_map(file).tables() - from_end;
}

}  // namespace

bool is_from_file(const Mapping& mapping, const fs::path& file) {
  return mapping.control().file && mapping.control().file->name == file.string();
}

void LearnedMap::record(const fs::path& file, const std::function<void()>& write) {
  if (file.empty()) throw Error("this rig has nowhere to keep its knobs", "save it first");
  const Bytes before = bytes_if_there(file);
  try {
    write();
  } catch (const Error&) {
    if (bytes_if_there(file) != before) put_back(file, before);
    throw;
  }
  undo_.push_back({file, bytes_if_there(file), before});
  if (undo_.size() > max_map_undos) undo_.pop_front();
  redo_.clear();
}

void LearnedMap::add(const fs::path& file, const std::string& lines) {
  record(file, [&] { append_controls(file, fmt::format("[[control]]\n{}alone = true\n", lines)); });
}

void LearnedMap::change(const fs::path& file, const Program& program, const Mapping& mapping,
                        const ControlChange& change) {
  record(file, [&] {
    check_still_loaded(file, program);
    const std::size_t table = is_from_file(mapping, file)
                                  ? static_cast<std::size_t>(mapping.control().table)
                                  : copy_into(file, program, mapping);
    edit_map(file, [&](MapEditor& map) { map.change(table, mapping.control(), change); });
    TomlFile written = read_toml(file);
    read_map(written, program.rig);  // a range may be past the limits of one of its targets
  });
}

void LearnedMap::remove(const fs::path& file, const Program& program, const Mapping& mapping) {
  record(file, [&] {
    check_still_loaded(file, program);
    if (is_from_file(mapping, file)) {
      edit_map(file, [&](MapEditor& map) { map.remove(mapping.control().table); });
    } else {
      copy_into(file, program, mapping, knob_text(mapping.control()) + "action = \"none\"\n");
    }
  });
}

void LearnedMap::step(std::deque<Step>& from, std::deque<Step>& to) {
  if (from.empty()) return;
  const Step& next = from.back();
  if (bytes_if_there(next.file) != next.from) throw changed_elsewhere(next.file);
  put_back(next.file, next.to);
  to.push_back({next.file, next.to, next.from});
  from.pop_back();
}

}  // namespace animac
