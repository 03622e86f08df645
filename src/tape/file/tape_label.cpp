#include "tape/file/tape_label.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <ranges>
#include <utility>

#include "load/formats/rig/setting.hpp"
#include "load/formats/setup_file.hpp"
#include "load/text/text_file.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"
#include "media/wav_file.hpp"

namespace animac {
namespace {

constexpr const char* label_chunk = "anim";
constexpr const char* piece_chunk = "anpc";  // apart, since a label may have no unknown keys
constexpr std::string_view sidecar_marker = "beside";
constexpr std::size_t max_label_bytes = 2 * max_text_bytes;

// Resolves symlinks, so that a relative path with .. in it is correct.
std::filesystem::path absolute_path(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::filesystem::path whole = absolute(path.empty() ? "." : path, unknown);
  const std::filesystem::path real = weakly_canonical(whole, unknown);
  return unknown ? whole : real;
}

std::string way_from(const std::filesystem::path& tape, const std::filesystem::path& path) {
  return absolute_path(path)
      .lexically_proximate(absolute_path(tape).parent_path())
      .generic_string();
}

std::string transition_lines(const TapeLabel& label) {
  if (!label.transition) return "";
  return fmt::format("transition = \"{}\"\nshares_notes = {}\n",
                     transition_words.at(static_cast<std::size_t>(label.transition->kind)),
                     label.transition->shares_notes);
}

std::string artwork_lines(const TapeLabel& label, const std::filesystem::path& tape) {
  if (label.asset_digests.empty()) return "";
  std::string text = fmt::format("folder = {}\n", toml_quoted(way_from(tape, label.folder)));
  for (const AssetDigest& file : label.asset_digests)
    text += fmt::format("[[file]]\npath = {}\nhash = {}\n", toml_quoted(file.path), file.hash);
  return text;
}

std::string provenance_lines(const Provenance& provenance, const std::filesystem::path& tape) {
  if (provenance.rig.empty()) return "";
  // Only the folder's links are followed, since what is learned lies beside the name that was used.
  const auto named = [&](const std::filesystem::path& path) {
    if (!path.has_parent_path()) return toml_quoted(path.string());
    return toml_quoted(way_from(tape, path.parent_path()) + '/' + path.filename().string());
  };
  std::string text = fmt::format("[source]\nrig = {}\nlive = {}\n", named(provenance.rig),
                                 provenance.use_sidecars);
  if (!provenance.show.empty()) text += fmt::format("show = {}\n", named(provenance.show));
  text += "maps = [\n";
  for (const std::string& map : provenance.maps) text += named(map) + ",\n";

  std::string copies;  // as many of the latest as leave the label readable
  for (const Provenance::Copy& copy : std::views::reverse(provenance.copies)) {
    const std::string table =
        fmt::format("[[source.copy]]\nentry = {}\ntext = {}\n", copy.entry, toml_quoted(copy.text));
    if (copies.size() + table.size() <= max_text_bytes / 2) copies.insert(0, table);
  }
  return text + "]\n" + copies;
}

Provenance read_provenance(const TomlValue& table, const std::filesystem::path& tape) {
  const auto path = [&](const std::string& way) {
    return std::filesystem::path(path_or_name(way, absolute_path(tape).parent_path()))
        .lexically_normal()
        .string();
  };
  Provenance provenance{.rig = path(table["rig"].text().value_or("")),
                        .show = path(table["show"].text().value_or("")),
                        .use_sidecars = table["live"].boolean().value_or(false)};
  std::ranges::transform(table["maps"].texts(), std::back_inserter(provenance.maps), path);
  for (const TomlValue& copy : table["copy"].tables()) {
    provenance.copies.push_back(
        {copy["text"].text().value_or(""),
         copy["entry"].integer(0, std::numeric_limits<int>::max()).value_or(0)});
  }
  return provenance;
}

void read_piece_chunk(const std::filesystem::path& tape, TapeLabel& label) {
  const std::string text = WavReader(tape).chunk(piece_chunk, max_chunk_bytes).value_or("");
  if (text.empty()) return;
  TomlFile file(text.substr(0, text.find('\0')), "the label of " + tape.string());
  label.piece_begin = static_cast<Flicks>(file.root()["begin"].number(-1e10, 2e15).value_or(0));
  label.has_leaving = file.root()["has_leaving"].boolean().value_or(false);
}

std::string deflated(std::string_view text) {
  uLongf size = compressBound(text.size());
  std::string bytes(size, '\0');
  compress(reinterpret_cast<Bytef*>(bytes.data()), &size,
           reinterpret_cast<const Bytef*>(text.data()), text.size());
  bytes.resize(size);
  return bytes;
}

std::optional<std::string> inflated(std::string_view bytes) {
  for (std::size_t room = 1U << 16U; room <= max_label_bytes; room *= 4) {
    std::string text(room, '\0');
    uLongf size = room;
    const int outcome = uncompress(reinterpret_cast<Bytef*>(text.data()), &size,
                                   reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    if (outcome == Z_OK) return text.substr(0, size);
    if (outcome != Z_BUF_ERROR) break;
  }
  return std::nullopt;
}

}  // namespace

TapeLabel make_label(std::string name, std::string text, const Rig& rig) {
  TapeLabel label{std::move(name), std::move(text)};
  const Values written = rig_of(label, label.name).rig.rest();
  for (ParamId id = 0; id < written.size(); ++id) {
    if (written[id] == rig.rest()[id]) continue;
    label.settings.push_back(rig.params().path(id) + '=' +
                             rig.params().spec(id).format(rig.rest()[id]));
  }
  return label;
}

RigFile rig_of(const TapeLabel& label, const std::filesystem::path& tape) {
  TomlFile file(label.rig, "the rig in " + tape.string());
  RigFile read = read_rig(file);
  try {
    for (const std::string& setting : label.settings) apply_setting(read.rig, setting);
  } catch (const UsageError& error) {
    throw Error({file.name()}, error.what(), "or name a rig");
  }
  return read;
}

std::filesystem::path label_sidecar_path(std::filesystem::path tape) { return tape += ".label"; }

void attach_label(const TapeLabel& label, const std::filesystem::path& tape,
                  RecordingFormat& format) {
  std::string text = fmt::format(
      "format = {}\nname = {}\ntake = {}\nreel = {}\norigin = {}\nbegin = {}\nstamp = {}\nset = "
      "[\n",
      newest_format, toml_quoted(label.name), label.take, label.reel, label.origin, label.begin,
      label.stamp);
  for (const std::string& setting : label.settings) text += toml_quoted(setting) + ",\n";
  text += "]\n" + transition_lines(label) + artwork_lines(label, tape) +
          provenance_lines(label.provenance, tape);
  text += '\0' + label.rig;

  format.stamp_s = to_seconds(label.stamp);
  format.description = "animac control tape: " + label.name;
  std::string& chunk = format.chunks[label_chunk] = deflated(text);
  if (chunk.size() > max_chunk_bytes)
    write_file(label_sidecar_path(tape), std::exchange(chunk, sidecar_marker));
  if (label.piece_begin != 0 || label.has_leaving) {
    format.chunks[piece_chunk] =
        fmt::format("begin = {}\nhas_leaving = {}\n", label.piece_begin, label.has_leaving);
  }
}

std::optional<TapeLabel> read_label(const std::filesystem::path& tape) {
  std::optional<std::string> bytes = WavReader(tape).chunk(label_chunk, max_text_bytes);
  if (bytes && bytes->starts_with(sidecar_marker)) {
    std::error_code unknown;
    if (!exists(label_sidecar_path(tape), unknown)) return std::nullopt;
    bytes = read_text_bytes(label_sidecar_path(tape));
  }
  if (!bytes) return std::nullopt;
  const std::optional<std::string> text = inflated(*bytes);
  const std::size_t end = text ? text->find('\0') : std::string::npos;
  if (!text || end == std::string::npos)
    throw Error({tape.string()}, "the rig in this tape is damaged", "name the rig");

  TomlFile file(text->substr(0, end), "the label of " + tape.string());
  const TomlValue root = file.root();
  const auto time = [&](const char* key) {
    return static_cast<Flicks>(root[key].number(-1e10, 2e15).value_or(0));
  };
  const int most = std::numeric_limits<int>::max();
  TapeLabel label;
  label.name = root["name"].text().value_or("");
  label.rig = text->substr(end + 1);
  label.settings = root["set"].texts();
  label.take = root["take"].integer(0, most).value_or(0);
  label.reel = root["reel"].integer(1, most - 1).value_or(1);
  label.origin = time("origin");
  label.begin = time("begin");
  label.stamp = time("stamp");
  if (const std::optional<std::string> way = root["folder"].text())
    label.folder = (absolute_path(tape).parent_path() / *way).lexically_normal().string();
  for (const TomlValue& asset_digests : root["file"].tables()) {
    const double hash =
        asset_digests["hash"].number(0, std::numeric_limits<std::uint32_t>::max()).value_or(0);
    label.asset_digests.push_back(
        {asset_digests["path"].text().value_or(""), static_cast<std::uint32_t>(hash)});
  }
  if (const std::optional<std::size_t> kind = root["transition"].choice(transition_words)) {
    label.transition = {.kind = static_cast<TransitionKind>(*kind),
                        .shares_notes = root["shares_notes"].boolean().value_or(false)};
  }
  label.provenance = read_provenance(root["source"], tape);
  file.finish();
  read_piece_chunk(tape, label);
  return label;
}

}  // namespace animac
