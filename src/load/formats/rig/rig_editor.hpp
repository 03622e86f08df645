#pragma once

#include <glm/vec3.hpp>
#include <set>
#include <span>
#include <string>

#include "load/formats/rig/rig_file.hpp"
#include "load/formats/toml_fields.hpp"

namespace animac {

// The lines of one [[key]].
std::vector<std::string> key_lines(const ParamTable& params, double time,
                                   std::span<const ParamValue> settings);

inline constexpr auto formula_keys =
    std::to_array<std::string_view>({"let", "x", "y", "z", "brightness"});
using FormulaTexts =
    std::array<std::string, formula_keys.size()>;  // empty for one that is left out

// A mistake at one character of a formula's texts.
struct FormulaError : Error {
  FormulaError(std::string what, std::size_t key_index, std::size_t character_index)
      : Error(std::move(what), ""), key(key_index), character(character_index) {}

  std::size_t key;
  std::size_t character;  // from 0, and at most the text's length
};

// Edits a rig's source text for the patch panel, keeping its comments and layout. An edit that
// would make the rig invalid throws Error, after which the object is unusable.
class RigEditor {
 public:
  // `text` is already decoded. Throws Error.
  RigEditor(std::string text, std::string file, PartSearchPaths search_paths = {});

  const std::string& text() const noexcept { return toml_.text(); }
  const RigFile& contents() const noexcept { return contents_; }
  const Rig& rig() const noexcept { return contents_.rig; }

  // Numbers are rounded to visible precision.
  void set(std::span<const ParamValue> settings);
  void set_profile(std::size_t bone, std::span<const float> profile);
  void set_parent(std::size_t bone, int parent);
  // Also renames it in targets, scenes and warps.
  void rename(std::size_t bone, const std::string& name);

  // New bones come last, so that existing indices do not change.
  void add_bone(int parent);
  // Adds a copy of a bone and its descendants, reflected across their parent.
  void mirror(std::size_t root);
  // Its children move to its parent. Its warps, and anything that moved only it, are removed too.
  void remove(std::size_t bone);

  // Whether a member of a family has a table in this text, rather than in a part.
  bool owns(spec::Family family, std::size_t index) const;
  // It comes last, or just before `next`. Returns its name, which is numbered if need be.
  std::string add_member(spec::Family family, std::string_view preferred_name,
                         std::vector<TomlField> fields, std::optional<std::size_t> next = {});
  void set_member(spec::Family family, std::size_t index, std::span<const TomlField> fields);
  // Anything that targeted only it is removed too.
  void remove_member(spec::Family family, std::size_t index);

  // It comes last, and is named after its kind.
  void add_effect(EffectKind kind);
  void remove_effect(std::size_t effect) { remove_member(spec::Family::effect, effect); }
  void swap_effects(std::size_t first, std::size_t second);
  FormulaTexts formula(std::size_t effect) const;
  // Throws FormulaError if the mistake is in these texts.
  void set_formula(std::size_t effect, const FormulaTexts& texts);

  // The functions below act on all the keys at a given time.
  const Keyframes& keys() const noexcept { return contents_.motion.keys; }
  std::vector<double> key_times() const;
  void set_key(double time, std::span<const ParamValue> settings);
  void remove_keys(double time);
  void move_keys(double time, double to);
  void ease_keys(double time, std::string_view ease);

  // Removes the animation that no parameter can switch off: keys, steering and pose blends.
  void remove_animation();

 private:
  struct NewBone {
    std::string name, from;
    Values values;  // one for each bone parameter
    std::vector<float> profile;
    std::vector<std::string> artwork_spec;  // its other lines
  };

  static std::string format_value(const ParamSpec& row, float value);
  static std::string unused_name(const std::string& preferred, std::set<std::string>& taken);

  const TomlNode& table_of(std::string_view kind, std::size_t index) const;
  std::string name_of(int bone) const;
  void append(const std::vector<NewBone>& bones);
  bool expand_next_pattern(std::size_t bone, const std::string& name);
  void offset_from_mirror_plane(std::size_t root, const glm::dvec3& normal);
  bool rename_next_target(const std::string& old_name, const std::string& name);
  void remove_warps(std::size_t bone);
  bool remove_next_dangling_target(const ParamTable& params);
  void remove_from_tables(const std::string& bone);
  void pin_names(spec::Family family, std::size_t first, std::size_t end);
  void rename_in_tables(const std::string& old_name, const std::string& name);
  std::span<const TomlNode> key_tables() const;
  void rewrite_keys(double time, std::span<const ParamValue> settings,
                    std::span<const ParamId> dropped);
  void set_in_keys(double time, std::string_view field, const std::string& value);
  void reparse();

  std::string file_;
  PartSearchPaths search_paths_;
  TomlText toml_;
  RigFile contents_;
};

}  // namespace animac
