#pragma once

#include "app/files/guarded_resources.hpp"
#include "hosts/plugin/core/project.hpp"
#include "load/program/load.hpp"
#include "load/program/output_setup.hpp"

namespace animac {

// Takes files into a project, and makes a program of one. A name is a shipped one or a path. It
// changes no file that exists. For one thread at a time, and everything throws Error.
class ProjectFiles final : public GuardedResources {
 public:
  ProjectFiles();

  // Of a show, it takes the first rig, and of artwork it makes one. The result holds the artwork,
  // to spare `load` reading it.
  LoadedProgram take_rig(Project& project, const std::string& name);
  void take_controller(Project& project, const std::string& name);  // or none
  void take_scope(Project& project, const std::string& name);       // or none
  // The scope, and whether it has Z, from the set-up that `animac calibrate` saved.
  void take_saved_setup(Project& project);

  // Artwork that cannot be read is left out, and `error` says why.
  LoadedProgram load(const Project& project);

  // Writes the rig and its own maps under a new name in the settings folder, and returns that.
  Path export_rig(const Project& project);

  Path shipped_folder() override { return built_in_.shipped_folder(); }

 private:
  Resources& source_of(const Path& path) override;

  MemoryResources built_in_;
};

ScopeProfile profile_of(const Project& project);

}  // namespace animac
