#pragma once

#include <glm/vec3.hpp>
#include <span>
#include <string>

#include "load/formats/rig/rig_file.hpp"
#include "load/text/toml/text.hpp"

namespace animac {

// The lines of one [[key]].
std::vector<std::string> key_lines(const ParamTable& params, double time,
                                   std::span<const Setting> settings);

// A rig as its author wrote it, and the changes that the patch panel makes. A change that would
// leave no sound rig throws Error, and the object is then of no further use.
class RigText {
 public:
  // `text` is plain. Throws Error.
  RigText(std::string text, std::string file, RigHome home = {});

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

  // Those below work on all the keys at one time.
  const Keyframes& keys() const noexcept { return keys_; }
  std::vector<double> key_times() const;
  void set_key(double time, std::span<const Setting> settings);
  void remove_keys(double time);
  void move_keys(double time, double to);
  void ease_keys(double time, std::string_view ease);

  // Takes out what moves it and has no value that stops it: keys, steering and blends of poses.
  void hold_still();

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
  void rename_in_tables(const std::string& old_name, const std::string& name);
  std::span<const TomlNode> key_tables() const;
  void rewrite_keys(double time, std::span<const Setting> settings,
                    std::span<const ParamId> dropped);
  void set_in_keys(double time, std::string_view field, const std::string& value);
  void reread();

  std::string file_;
  RigHome home_;
  TomlText toml_;
  Rig rig_;
  Keyframes keys_;
};

}  // namespace animac
