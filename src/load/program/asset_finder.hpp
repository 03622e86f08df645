#pragma once

#include "core/rig/texture.hpp"
#include "load/program/loaded_program.hpp"

namespace animac {

struct AssetFile {
  std::string name;  // as written in the rig
  std::filesystem::path path;
  std::string stamp;
  bool is_pipe;
  std::optional<Image> image;  // once it has been read, since it may be used twice
};

// Finds the files that a rig names, each in the first of some folders that has it, and notes them
// in the loaded program.
class AssetFinder {
 public:
  // All three outlive it.
  AssetFinder(Resources& resources, LoadedProgram& loaded,
              const std::vector<std::filesystem::path>& folders)
      : resources_(resources), loaded_(loaded), folders_(folders) {}

  // A plain file or a pipe, which lasts until another name is asked for. Throws Error.
  AssetFile& find(const std::string& name);

 private:
  std::optional<std::filesystem::path> among_shipped(std::string_view name) const;

  Resources& resources_;
  LoadedProgram& loaded_;
  const std::vector<std::filesystem::path>& folders_;
  std::optional<AssetFile> file_;  // the last one found
};

}  // namespace animac
