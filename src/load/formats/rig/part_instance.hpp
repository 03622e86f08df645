#pragma once

#include <memory>

#include "load/formats/rig/name_table.hpp"
#include "load/formats/rig/rig_file.hpp"

namespace animac {

// One copy of a part, on its way into a rig. It hangs from a bone of no length that has its name,
// and everything in it is renamed NAME.THING. The steps come in this order.
class PartInstance {
 public:
  struct Options {
    TomlValue table;  // which has that bone's `from` and its values
    std::string name;
    std::filesystem::path folder;  // of the part's file, from the rig's
    bool mirror = false;
    double scale = 1;
    int copy = 0;
  };

  PartInstance(std::shared_ptr<const RigFile> part, Options options);

  const TomlValue& table() const noexcept { return options_.table; }
  std::size_t anchor() const noexcept { return anchor_; }

  // `names` has one for each family. Throws Error.
  void register_names(std::span<NameTable> names);
  void add_bones(std::vector<Bone>& bones) const;
  void set_values(Rig& rig);
  void add_motion(RigFile& into) const;

 private:
  // Where one of the part's values goes, and what becomes of it.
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
  bool has_navel_;  // a second bone, for a part whose navel is used
  std::size_t anchor_ = 0;
  std::array<std::size_t, spec::families.size()> first_indices_{};
  std::vector<ParamMapping> mappings_;
};

}  // namespace animac
