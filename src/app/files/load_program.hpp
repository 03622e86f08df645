#pragma once

#include "tape/file/program_request.hpp"

namespace animac {

// Loading from this machine's files, as the commands do.

// Throws Error for a bad file, and UsageError for a bad setting.
LoadedProgram load_program(const ProgramRequest& request);
LoadedProgram load_program(Resources& resources, const ProgramRequest& request);

// The same, but a file that has become faulty gives way to its text in `request.last_good`. If that
// is not enough and `may_lack_artwork`, a rig that once was good goes without the artwork that
// cannot be read. If it throws, `loaded.files` has those that it got to.
void load_last_good(const ProgramRequest& request, bool may_lack_artwork, LoadedProgram& loaded);

inline std::string with_last_good(const std::string& error) {
  return error + "; until then, what was last good plays";
}

// These take a file's text from `substitutes`, if it is there.
OutputSetup load_output(const SignalRequest& request, OutputSetup setup = {},
                        const FileTexts& substitutes = {});
TomlFile read_toml(const std::filesystem::path& path, const FileTexts& substitutes);

}  // namespace animac
