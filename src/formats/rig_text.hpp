#pragma once

#include <glm/vec3.hpp>
#include <span>
#include <string>

#include "formats/toml_text.hpp"
#include "rig/rig.hpp"

namespace animac {

// A rig as its author wrote it, and the changes that the patch panel makes. A change that would
// leave no sound rig throws Error, and the object is then of no further use.
class RigText {
 public:
  // `text` is plain. Throws Error.
  RigText(std::string text, std::string file);

  const std::string& text() const noexcept { return toml_.text(); }
  const Rig& rig() const noexcept { return rig_; }

  // Numbers are rounded to what an eye can tell.
  void set(std::span<const Setting> settings);
  void set_profile(std::size_t bone, std::span<const float> profile);
  void set_parent(std::size_t bone, int parent);
  // In targets, scenes and warps too.
  void rename(std::size_t bone, const std::string& name);

  // New bones come last, so that no other's number changes.
  void add_bone(int parent);
  // A bone and its descendants, reflected across their parent.
  void mirror(std::size_t root);
  // Its children hang from its parent. Its warps, and whatever moved only it, go too.
  void remove(std::size_t bone);

 private:
  struct Draft {
    std::string name, from;
    Values values;  // a bone's rows
    std::vector<float> profile;
    std::vector<std::string> wardrobe;  // its other lines
  };

  const TomlNode& table_of(std::string_view kind, std::size_t index) const;
  std::string name_of(int bone) const;
  void append(const std::vector<Draft>& bones);
  bool spell_out_a_target(std::size_t bone, const std::string& name);
  void step_aside(std::size_t root, const glm::dvec3& normal);
  bool rename_a_target(const std::string& old_name, const std::string& name);
  void drop_warps(std::size_t bone);
  bool drop_a_target(const ParamTable& params);
  void reread();

  std::string file_;
  TomlText toml_;
  Rig rig_;
};

}  // namespace animac
