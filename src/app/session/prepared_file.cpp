#include "app/session/prepared_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/edit/import/import_rig.hpp"
#include "app/files/load_program.hpp"
#include "app/files/shipped_files.hpp"
#include "load/import/gpla/file.hpp"
#include "load/import/line_file.hpp"
#include "load/resources/file_names.hpp"
#include "media/midi_file.hpp"
#include "tape/file/audio_reader.hpp"
#include "tape/file/tape_reader.hpp"

namespace animac {
namespace {

// A file of no known kind may be one that ffmpeg reads.
FileKind kind_for_opening(const std::string& path) {
  if (use_by_name(path) == FileUse::sound) return FileKind::tape;
  try {
    return kind_of_file(path);
  } catch (const Error&) {
    if (file_extension(path) == ".toml" || !disk().is_file(path)) throw;
    return FileKind::video;
  }
}

bool holds_song(const std::string& path) {
  try {
    open_sound(path);
    return true;
  } catch (const Error&) {
    const std::exception_ptr as_song = std::current_exception();
    try {
      TapeReader(find_reels({&path, 1})).take_warnings();
    } catch (const Error&) {
      std::rethrow_exception(as_song);
    }
    return false;
  }
}

PreparedFile prepared_rig(std::string rig, const std::vector<Diagnostic>& warnings) {
  PreparedFile file{.path = std::move(rig)};
  for (const Diagnostic& warning : warnings) file.warnings.push_back(to_string(warning));
  file.loaded = std::make_shared<const LoadedProgram>(load_program({.rig = file.path}));
  return file;
}

// It opens on its first piece that loads, so that the others can be mended.
PreparedFile prepared_show(const std::string& path) {
  PreparedFile file{.path = path, .kind = FileKind::show};
  TomlFile toml = read_toml(disk(), find_rig(disk(), path));
  const std::size_t pieces = read_show(toml).set_list.size();
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    try {
      auto loaded =
          std::make_shared<const LoadedProgram>(load_program({.rig = path, .entry = piece}));
      if (!file.loaded) file.loaded = std::move(loaded);
    } catch (const Error& error) {
      if (!file.loaded && piece + 1 == pieces) throw;
      file.warnings.push_back(fmt::format("piece {} cannot play: {}", piece + 1, error.what()));
    }
  }
  return file;
}

}  // namespace

PreparedFile prepare_file(const std::string& path, const std::filesystem::path& folder) {
  const FileKind kind = kind_for_opening(path);
  if (kind == FileKind::rig) return prepared_rig(path, {});
  if (kind == FileKind::show) return prepared_show(path);
  if (kind == FileKind::midi) read_midi_file(path);
  if (kind < FileKind::drawing || kind == FileKind::font)
    return {.path = path, .kind = kind, .is_song = kind == FileKind::tape && holds_song(path)};
  std::vector<Diagnostic> warnings;
  std::string rig = rig_beside(path, folder, warnings);
  PreparedFile file = prepared_rig(std::move(rig), warnings);
  file.is_imported = true;
  return file;
}

PreparedFile prepare_title(const std::string& words, const std::string& font,
                           const std::filesystem::path& folder) {
  std::vector<Diagnostic> warnings;
  std::string rig = rig_of_title(words, font, folder, warnings);
  PreparedFile file = prepared_rig(std::move(rig), warnings);
  file.is_imported = true;
  return file;
}

FileUse use_by_name(const std::string& name) {
  constexpr auto songs =
      std::to_array<std::string_view>({".mp3", ".ogg", ".oga", ".opus", ".m4a", ".caf"});
  const std::string ending = file_extension(name);
  const std::optional<FileKind> kind = kind_by_extension(name);
  if (kind == FileKind::tape || std::ranges::count(songs, ending) > 0) return FileUse::sound;
  if (kind == FileKind::midi) return FileUse::midi;
  if (kind == FileKind::script || kind == FileKind::font) return FileUse::other;
  return kind || ending == ".toml" ? FileUse::figure : FileUse::none;
}

}  // namespace animac
