#pragma once

#include <memory>

#include "load/formats/rig/name_table.hpp"
#include "load/formats/rig/rig_file.hpp"

namespace animac {

// One instance of a part, being merged into a rig. It hangs from a zero-length anchor bone with its
// name, and everything in it is renamed NAME.THING. Call the steps in the order declared.
class PartInstance {
 public:
  struct Options {
    TomlValue table;  // has the anchor bone's `from` and parameters
    std::string name;
    std::filesystem::path folder;  // of the part's file, relative to the rig's
    bool mirror = false;
    double scale = 1;
    int copy = 0;
  };

  PartInstance(std::shared_ptr<const RigFile> part, Options options);

  const TomlValue& table() const noexcept { return options_.table; }
  std::size_t anchor() const noexcept { return anchor_; }

  // `names` has one table for each family. Throws Error.
  void register_names(std::span<NameTable> names);
  void add_bones(std::vector<Bone>& bones) const;
  void set_values(Rig& rig);
  void add_motion(RigFile& into) const;

 private:
  // The rig parameter that one of the part's parameters maps to, and how its value is transformed.
  struct ParamMapping {
    std::optional<ParamId> id;
    double gain = 1;
    double offset = 0;

    double apply(double value) const noexcept { return gain * value + offset; }
  };

  ParamMapping mapping_for(const ParamSpec& row) const;
  std::size_t first(spec::Family family) const {
    return first_indices_[static_cast<std::size_t>(family)];
  }
  std::size_t bone(std::size_t own) const { return first(spec::Family::bone) + own; }
  std::vector<std::size_t> bones(std::vector<std::size_t> own) const;
  AssetRef remap(AssetRef file) const;
  void retarget(std::vector<ParamId>& targets, std::vector<float>* gains = nullptr) const;
  Keyframes remap(const Keyframes& keys, const Rig& rig) const;
  void add_solvers(const Rig& rig, MotionSpec& motion) const;

  std::shared_ptr<const RigFile> part_;
  Options options_;
  bool has_navel_;  // an extra bone, if the part uses its navel
  std::size_t anchor_ = 0;
  std::array<std::size_t, spec::families.size()> first_indices_{};
  std::vector<ParamMapping> mappings_;
};

}  // namespace animac
