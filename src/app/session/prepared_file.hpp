#pragma once

#include "app/inspect/check.hpp"
#include "load/program/loaded_program.hpp"

namespace animac {

// A file that the user has opened, after all the slow work. Artwork has become a rig.
struct PreparedFile {
  std::string path;
  FileKind kind = FileKind::rig;
  bool is_song = false;  // in place of a tape
  bool is_imported = false;
  std::vector<std::string> warnings;
  // Of a rig or a show. It keeps the artwork in the cache, so that loading it again is quick.
  std::shared_ptr<const LoadedProgram> loaded;
};

// These may take seconds, and can run on any thread. They replace no file, and throw Error.

// A rig that cannot be written beside its artwork goes in `folder`.
PreparedFile prepare_file(const std::string& path, const std::filesystem::path& folder);
PreparedFile prepare_title(const std::string& words, const std::string& font,
                           const std::filesystem::path& folder);

// What a file's name suggests, for a list of files.
enum class FileUse { none, figure, sound, midi, other };
FileUse use_by_name(const std::string& name);

}  // namespace animac
