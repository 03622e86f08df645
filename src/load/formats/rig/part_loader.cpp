#include "load/formats/rig/part_loader.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/formats/rig/joint_reader.hpp"
#include "load/resources/file_names.hpp"
#include "load/resources/resources.hpp"
#include "load/text/text_file.hpp"

namespace animac {
namespace {

constexpr int max_part_depth = 8;
constexpr std::size_t max_part_files = 64;
constexpr std::size_t max_copied_items = 2'000'000;  // parameters, targets, keys, profile points

std::size_t size_of(const RigFile& part) {
  std::size_t size = part.rig.params().size();
  const auto add_keys = [&](const Keyframes& keys) {
    for (const Track& track : keys.tracks()) size += track.keys.size();
  };
  for (const Bone& bone : part.rig.bones()) size += bone.profile.size();
  for (const Oscillator& oscillator : part.oscillators) size += oscillator.targets.size();
  for (const Follower& follower : part.followers) size += follower.targets.size();
  for (const std::vector<ParamValue>& pose : part.motion.poses) size += pose.size();
  for (const Steer& steer : part.motion.steers)
    std::ranges::for_each(steer.gaits, add_keys, &Gait::keys);
  std::ranges::for_each(part.motion.part_keys, add_keys, &PartKeys::keys);
  add_keys(part.motion.keys);
  return size;
}

}  // namespace

PartSearchPaths parts_beside(Resources& resources, const std::filesystem::path& rig) {
  return {rig.parent_path(), resources.shipped_folder(), &resources};
}

PartLoader::PartLoader(const TomlValue& root, PartSearchPaths search_paths, Reader reader)
    : search_paths_(std::move(search_paths)), reader_(std::move(reader)) {
  if (!root.has("enclosed")) return;
  for (const TomlValue& table : root["enclosed"].tables()) {
    const auto text = [&](const char* key) { return table[key].text().value_or(""); };
    embedded_[text("file")] = {text("file"), text("folder"), text("text")};
  }
}

RigFile PartLoader::read_nested(const TomlValue& referrer, const std::function<RigFile()>& read) {
  if (++depth_ > max_part_depth)
    throw Error(referrer.place(), "parts lie too deep within parts",
                fmt::format("keep to {} levels", max_part_depth));
  RigFile part = read();
  --depth_;
  return part;
}

PartLoader::File& PartLoader::open(const TomlValue& name, const Source& from) {
  namespace fs = std::filesystem;
  const fs::path written = name.text().value_or("");
  const bool is_bare = is_bare_name(written);
  const fs::path key = (from.folder / written).lexically_normal();
  if (const auto known = files_.find(key.generic_string()); known != files_.end()) {
    if (known->second.whole) return known->second;
    throw Error(name.place(), "this file leads back to itself in a circle",
                "use a [[part]] of it instead");
  }
  if (files_.size() == max_part_files)
    throw Error(name.place(), "the rig uses too many files",
                fmt::format("keep to {}", max_part_files));

  EmbeddedFile found{key.generic_string(), key.parent_path().generic_string(), ""};
  fs::path path = search_paths_.folder / key;
  if (const auto embedded = embedded_.find(found.file); embedded != embedded_.end()) {
    found = embedded->second;
  } else {
    if (is_bare) {
      found.folder = search_paths_.shipped.generic_string();
      path = search_paths_.shipped / (lower_case(written.string()) + ".toml");
    }
    paths_.push_back(path);
    if (search_paths_.resources == nullptr || !search_paths_.resources->is_file(path)) {
      throw Error(name.place(),
                  fmt::format("there is no {} {}", is_bare ? "shipped rig" : "file",
                              in_quotes(written.string())),
                  "name a .toml file, starting from this rig's folder");
    }
    found.text = read_toml(*search_paths_.resources, path).text();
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
  RigFile whole = read_nested(name, [&] { return reader_(source.root, source, true, *this); });
  file.toml.finish();
  file.whole = std::make_shared<const RigFile>(std::move(whole));
  return file;
}

std::shared_ptr<const RigFile> PartLoader::read_part(const TomlValue& table, const Source& source,
                                                     const TomlValue& referrer) {
  const SourceLocation place = table.place();
  const auto [known, is_new] = parts_.try_emplace({place.file, place.line, place.column});
  if (known->second) return known->second;
  if (!is_new)
    throw Error(referrer.place(), "this part uses itself, which makes a circle", "name another");
  return known->second = std::make_shared<const RigFile>(
             read_nested(referrer, [&] { return reader_(table, source, false, *this); }));
}

std::shared_ptr<const RigFile> PartLoader::part_named(const TomlValue& name, const Source& source) {
  const auto wanted = name.text();
  if (!wanted) return nullptr;
  std::vector<std::string> names;
  for (const TomlValue& table : source.root["part"].tables()) {
    if (names.emplace_back(table["name"].text().value_or("")) == *wanted)
      return read_part(table, source, name);
  }
  throw Error(name.place(), "no part is named " + in_quotes(*wanted),
              names.empty() ? "add a [[part]], or name its file" : suggest_among(*wanted, names));
}

void PartLoader::read_all(const Source& source) {
  constexpr std::size_t most_parts = 256;
  const std::vector<TomlValue> tables = source.root["part"].tables();
  if (tables.size() > most_parts)
    throw Error(tables[most_parts].place(), "there are too many parts",
                fmt::format("keep to {}", most_parts));
  const NameTable distinct(tables, "part");
  for (const TomlValue& table : tables) {
    table.required("name", "\"arm\"");
    read_part(table, source, table);
  }
}

std::vector<PartInstance> PartLoader::instances_in(const TomlValue& table, const Source& source) {
  std::vector<PartInstance> instances;
  const auto add = [&](const std::shared_ptr<const RigFile>& part, PartInstance::Options options) {
    const TomlValue& use = options.table;
    const std::string name = use["name"].text().value_or(options.name);
    options.mirror = use["mirror"].boolean().value_or(false);
    options.scale = use["scale"].number(1e-6, 1e6).value_or(1);
    if (options.mirror && !part->motion.clips.empty())
      use["mirror"].error("a part with a clip cannot be mirrored", "take this out");
    if (options.mirror && std::ranges::any_of(part->motion.steers, [](const Steer& steer) {
          return steer.learned != nullptr;
        }))
      use["mirror"].error("a part with a network cannot be mirrored", "take this out");
    const auto count = use["count"].integer(1, max_birds);
    for (; options.copy < count.value_or(1); ++options.copy) {
      size_ += size_of(*part);
      if (size_ > max_copied_items || instances.size() > max_bones)
        throw Error(use.place(), "the rig's parts come to too much", "use fewer or smaller ones");
      options.name = count ? name + std::to_string(options.copy + 1) : name;
      instances.emplace_back(part, options);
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
  return instances;
}

void PartLoader::export_files(RigFile& rig) {
  rig.embedded_files = std::move(from_disk_);
  rig.files = std::move(paths_);
}

}  // namespace animac
