#pragma once

#include <filesystem>

#include "load/adl/pov_scene.hpp"
#include "load/adl/rig_scene.hpp"
#include "load/program/load.hpp"

namespace animac {

// A script's file, and the scenes that it names. Everything throws Error.
class LoadedScript {
 public:
  explicit LoadedScript(const std::filesystem::path& path);
  LoadedScript(const std::filesystem::path& path, const std::string& text);

  const adl::Script& script() const noexcept { return script_; }
  // Beside the script. A rig that is not there may be a shipped one.
  std::filesystem::path file_of(std::size_t scene) const;
  void check_exists(std::size_t scene) const;
  std::filesystem::path first_rig() const;

  // Solves it, and has it move this act: by the scene that names its rig, or else the only one.
  void apply_to(LoadedProgram& loaded, std::optional<double> end_s);
  // Solves it, with each scene on its own rig. One whose file is missing gives a warning.
  std::vector<Diagnostic> solve(std::optional<double> end_s);
  adl::PovScene pov_scene(std::size_t scene) const;  // once it is solved

 private:
  Rig rig_of(std::size_t scene) const;
  std::size_t first_rig_scene() const;

  std::filesystem::path path_;
  adl::Script script_;
};

}  // namespace animac
