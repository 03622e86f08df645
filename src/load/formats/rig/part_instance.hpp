#pragma once

#include <memory>

#include "load/formats/rig/name_table.hpp"
#include "load/formats/rig/rig_file.hpp"

namespace animac {

// One copy of a part, on its way into a rig. It hangs from a bone of no length that has its name,
// and everything in it is renamed NAME.THING. The steps come in this order.
class Graft {
 public:
  struct Placing {
    TomlValue table;  // which has that bone's `from` and its values
    std::string name;
    std::filesystem::path folder;  // of the part's file, from the rig's
    bool mirror = false;
    double scale = 1;
    int copy = 0;
  };

  Graft(std::shared_ptr<const RigFile> part, Placing placing);

  const TomlValue& table() const noexcept { return placing_.table; }
  std::size_t anchor() const noexcept { return anchor_; }

  // `names` has one for each family. Throws Error.
  void enrol(std::span<Names> names);
  void add_bones(std::vector<Bone>& bones) const;
  void set_values(Rig& rig);
  void add_moves(RigFile& into) const;

 private:
  // Where one of the part's values goes, and what becomes of it.
  struct Image {
    std::optional<ParamId> id;
    double gain = 1;
    double offset = 0;

    double of(double value) const noexcept { return gain * value + offset; }
  };

  Image image_of(const ParamSpec& row) const;
  std::size_t first(spec::Family family) const { return firsts_[static_cast<std::size_t>(family)]; }
  std::size_t bone(std::size_t own) const { return first(spec::Family::bone) + own; }
  std::vector<std::size_t> bones(std::vector<std::size_t> own) const;
  Citation moved(Citation file) const;
  void retarget(std::vector<ParamId>& targets, std::vector<float>* gains = nullptr) const;
  Keyframes moved(const Keyframes& keys, const Rig& rig) const;
  void add_solvers(const Rig& rig, Moves& moves) const;

  std::shared_ptr<const RigFile> part_;
  Placing placing_;
  bool has_navel_;  // a second bone, for a part whose navel is used
  std::size_t anchor_ = 0;
  std::array<std::size_t, spec::families.size()> firsts_{};
  std::vector<Image> images_;
};

}  // namespace animac
