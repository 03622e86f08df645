#pragma once

#include <glm/vec3.hpp>
#include <span>
#include <string>

#include "load/formats/rig/rig_file.hpp"
#include "load/text/toml/text.hpp"

namespace animac {

// The lines of one [[key]].
std::vector<std::string> key_lines(const ParamTable& params, double time,
                                   std::span<const ParamValue> settings);

// A rig as its author wrote it, and the changes that the patch panel makes. A change that would
// leave no sound rig throws Error, and the object is then of no further use.
class RigEditor {
 public:
  // `text` is plain. Throws Error.
  RigEditor(std::string text, std::string file, PartSearchPaths search_paths = {});

  const std::string& text() const noexcept { return toml_.text(); }
  const Rig& rig() const noexcept { return rig_; }

  // Numbers are rounded to what an eye can tell.
  void set(std::span<const ParamValue> settings);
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
  void set_key(double time, std::span<const ParamValue> settings);
  void remove_keys(double time);
  void move_keys(double time, double to);
  void ease_keys(double time, std::string_view ease);

  // Takes out what moves it and has no value that stops it: keys, steering and blends of poses.
  void remove_animation();

 private:
  struct NewBone {
    std::string name, from;
    Values values;  // a bone's rows
    std::vector<float> profile;
    std::vector<std::string> artwork_spec;  // its other lines
  };

  const TomlNode& table_of(std::string_view kind, std::size_t index) const;
  std::string name_of(int bone) const;
  void append(const std::vector<NewBone>& bones);
  bool expand_next_pattern(std::size_t bone, const std::string& name);
  void offset_from_mirror_plane(std::size_t root, const glm::dvec3& normal);
  bool rename_next_target(const std::string& old_name, const std::string& name);
  void remove_warps(std::size_t bone);
  bool remove_next_dangling_target(const ParamTable& params);
  void rename_in_tables(const std::string& old_name, const std::string& name);
  std::span<const TomlNode> key_tables() const;
  void rewrite_keys(double time, std::span<const ParamValue> settings,
                    std::span<const ParamId> dropped);
  void set_in_keys(double time, std::string_view field, const std::string& value);
  void reparse();

  std::string file_;
  PartSearchPaths search_paths_;
  TomlText toml_;
  Rig rig_;
  Keyframes keys_;
};

}  // namespace animac
