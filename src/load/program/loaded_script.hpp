#pragma once

#include <filesystem>

#include "load/adl/pov_scene.hpp"
#include "load/adl/rig_scene.hpp"
#include "load/program/loaded_program.hpp"
#include "load/resources/resources.hpp"

namespace animac {

// A script loaded from a file, and the scenes that it names. Everything throws Error.
class LoadedScript {
 public:
  LoadedScript(Resources& resources, const std::filesystem::path& path);

  const std::string& text() const noexcept { return text_; }
  const adl::Script& script() const noexcept { return script_; }
  // Relative to the script. A rig that is not there may be a shipped one.
  std::filesystem::path file_of(std::size_t scene) const;
  void check_exists(std::size_t scene) const;
  std::filesystem::path first_rig() const;

  // Solves the script and attaches it to this program, using the scene that names its rig, or else
  // the only rig scene.
  void apply_to(LoadedProgram& loaded, std::optional<double> end_s);
  // Solves the script with each scene on its own rig. A scene whose file is missing gives a
  // warning.
  std::vector<Diagnostic> solve(std::optional<double> end_s);
  adl::PovScene pov_scene(std::size_t scene) const;  // once it is solved

 private:
  Rig rig_of(std::size_t scene) const;
  std::size_t first_rig_scene() const;

  Resources& resources_;
  std::filesystem::path path_;
  std::string text_;
  adl::Script script_;
};

}  // namespace animac
