#include "load/formats/rig/part_loader.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/base/message_format.hpp"
#include "load/formats/rig/joint_reader.hpp"
#include "load/text/text_file.hpp"

namespace animac {
namespace {

constexpr int deepest_part = 8;
constexpr std::size_t most_part_files = 64;
constexpr std::size_t most_copied = 2'000'000;  // values, targets, keys and points of profiles

std::size_t size_of(const RigFile& part) {
  std::size_t size = part.rig.params().size();
  const auto add_keys = [&](const Keyframes& keys) {
    for (const Track& track : keys.tracks()) size += track.keys.size();
  };
  for (const Bone& bone : part.rig.bones()) size += bone.profile.size();
  for (const Oscillator& oscillator : part.oscillators) size += oscillator.targets.size();
  for (const Follower& follower : part.followers) size += follower.targets.size();
  for (const std::vector<Setting>& pose : part.moves.poses) size += pose.size();
  for (const Steer& steer : part.moves.steers)
    std::ranges::for_each(steer.gaits, add_keys, &Gait::keys);
  std::ranges::for_each(part.moves.part_keys, add_keys, &PartKeys::keys);
  add_keys(part.moves.keys);
  return size;
}

}  // namespace

PartStore::PartStore(const TomlValue& root, RigHome home, Reader reader)
    : home_(std::move(home)), reader_(std::move(reader)) {
  if (!root.has("enclosed")) return;
  for (const TomlValue& table : root["enclosed"].tables()) {
    const auto text = [&](const char* key) { return table[key].text().value_or(""); };
    enclosed_[text("file")] = {text("file"), text("folder"), text("text")};
  }
}

RigFile PartStore::descend(const TomlValue& asker, const std::function<RigFile()>& read) {
  if (++depth_ > deepest_part)
    throw Error(asker.place(), "parts lie too deep within parts",
                fmt::format("keep to {} levels", deepest_part));
  RigFile part = read();
  --depth_;
  return part;
}

PartStore::File& PartStore::open(const TomlValue& name, const Source& from) {
  namespace fs = std::filesystem;
  const fs::path written = name.text().value_or("");
  const bool is_bare = !written.has_parent_path() && !written.has_extension();
  const fs::path key = (from.folder / written).lexically_normal();
  if (const auto known = files_.find(key.generic_string()); known != files_.end()) {
    if (known->second.whole) return known->second;
    throw Error(name.place(), "this file leads back to itself in a circle",
                "use a [[part]] of it instead");
  }
  if (files_.size() == most_part_files)
    throw Error(name.place(), "the rig uses too many files",
                fmt::format("keep to {}", most_part_files));

  Enclosure found{key.generic_string(), key.parent_path().generic_string(), ""};
  fs::path path = home_.folder / key;
  if (const auto enclosed = enclosed_.find(found.file); enclosed != enclosed_.end()) {
    found = enclosed->second;
  } else {
    if (is_bare) {
      found.folder = home_.shipped.generic_string();
      path = home_.shipped / (lower_case(written.string()) + ".toml");
    }
    paths_.push_back(path);
    if (std::error_code unknown; !is_regular_file(path, unknown)) {
      throw Error(name.place(),
                  fmt::format("there is no {} {}", is_bare ? "shipped rig" : "file",
                              in_quotes(written.string())),
                  "name a .toml file, starting from this rig's folder");
    }
    found.text = TomlFile::read(path).text();
    from_disk_.push_back(found);
  }
  // Every one stays in memory, parsed, and a tape must hold them all.
  text_bytes_ += found.text.size();
  if (text_bytes_ > max_text_bytes)
    throw Error(
        name.place(),
        fmt::format("the files of the rig's parts come to over {} MB", max_text_bytes >> 20U),
        "use fewer or smaller ones");

  File& file = files_.emplace(found.file, File{TomlFile(found.text, path.string()), found.folder})
                   .first->second;
  const Source source{file.toml.root(), file.folder};
  RigFile whole = descend(name, [&] { return reader_(source.root, source, true, *this); });
  file.toml.finish();
  file.whole = std::make_shared<const RigFile>(std::move(whole));
  return file;
}

std::shared_ptr<const RigFile> PartStore::read_part(const TomlValue& table, const Source& source,
                                                    const TomlValue& asker) {
  const Place place = table.place();
  const auto [known, is_new] = parts_.try_emplace({place.file, place.line, place.column});
  if (known->second) return known->second;
  if (!is_new)
    throw Error(asker.place(), "this part uses itself, which makes a circle", "name another");
  return known->second = std::make_shared<const RigFile>(
             descend(asker, [&] { return reader_(table, source, false, *this); }));
}

std::shared_ptr<const RigFile> PartStore::part_named(const TomlValue& name, const Source& source) {
  const auto wanted = name.text();
  if (!wanted) return nullptr;
  std::vector<std::string> names;
  for (const TomlValue& table : source.root["part"].tables()) {
    if (names.emplace_back(table["name"].text().value_or("")) == *wanted)
      return read_part(table, source, name);
  }
  throw Error(name.place(), "no part is named " + in_quotes(*wanted),
              names.empty() ? "add a [[part]], or name its file" : remedy_among(*wanted, names));
}

void PartStore::read_all(const Source& source) {
  constexpr std::size_t most_parts = 256;
  const std::vector<TomlValue> tables = source.root["part"].tables();
  if (tables.size() > most_parts)
    throw Error(tables[most_parts].place(), "there are too many parts",
                fmt::format("keep to {}", most_parts));
  const Names distinct(tables, "part");
  for (const TomlValue& table : tables) {
    table.required("name", "\"arm\"");
    read_part(table, source, table);
  }
}

std::vector<Graft> PartStore::grafts_in(const TomlValue& table, const Source& source) {
  std::vector<Graft> grafts;
  const auto add = [&](const std::shared_ptr<const RigFile>& part, Graft::Placing placing) {
    const TomlValue& use = placing.table;
    const std::string name = use["name"].text().value_or(placing.name);
    placing.mirror = use["mirror"].boolean().value_or(false);
    placing.scale = use["scale"].number(1e-6, 1e6).value_or(1);
    if (placing.mirror && !part->moves.clips.empty())
      use["mirror"].fault("a part with a clip cannot be mirrored", "take this out");
    const auto count = use["count"].integer(1, max_birds);
    for (; placing.copy < count.value_or(1); ++placing.copy) {
      size_ += size_of(*part);
      if (size_ > most_copied || grafts.size() > max_bones)
        throw Error(use.place(), "the rig's parts come to too much", "use fewer or smaller ones");
      placing.name = count ? name + std::to_string(placing.copy + 1) : name;
      grafts.emplace_back(part, placing);
    }
  };

  for (const TomlValue& chain : table["chain"].tables())
    add(std::make_shared<const RigFile>(RigFile{read_chain(chain)}), {chain, "chain"});
  for (const TomlValue& use : table["use"].tables()) {
    if (!use["file"].text()) {
      const TomlValue name = use.required("part", "\"arm\"");
      const auto part = part_named(name, source);
      if (!part)
        throw Error(use.place(), "this names no part", R"(add part = "NAME" or file = "FILE")");
      add(part, {use, name.text().value_or("")});
      continue;
    }
    File& file = open(use["file"], source);
    const auto part = part_named(use["part"], {file.toml.root(), file.folder});
    const std::string stem = std::filesystem::path(use["file"].text().value_or("")).stem().string();
    add(part ? part : file.whole,
        {use, use["part"].text().value_or(stem), file.folder.lexically_proximate(source.folder)});
  }
  return grafts;
}

void PartStore::report(RigFile& rig) {
  rig.enclosures = std::move(from_disk_);
  rig.files = std::move(paths_);
}

}  // namespace animac
