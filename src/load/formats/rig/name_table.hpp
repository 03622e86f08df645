#pragma once

#include <map>

#include "core/rig/rig.hpp"
#include "load/text/toml/file.hpp"

namespace animac {

inline constexpr std::size_t max_name_bytes = 128;

// Why this name cannot be used in a parameter path, or empty if it can.
std::string name_error(const std::string& name);

// The unique names of one family: one for each table, then any from parts.
class NameTable {
 public:
  NameTable(const std::vector<TomlValue>& tables, std::string_view kind);

  // Throws Error, located at `where`, if the name is taken.
  void add(const std::string& name, const TomlValue& where);

  const std::vector<std::string>& in_order() const { return in_order_; }
  std::optional<int> find(const std::string& name) const;

 private:
  bool try_insert(const std::string& name, std::size_t index);

  std::string_view kind_;
  std::vector<std::string> in_order_;
  std::map<std::string, std::size_t> index_;
};

// The index of the family member that a TOML value names, if present. An unknown name is an error.
std::optional<std::size_t> member_named(const TomlValue& value, const ParamTable& params,
                                        spec::Family family);
inline std::optional<std::size_t> bone_named(const TomlValue& value, const Rig& rig) {
  return member_named(value, rig.params(), spec::Family::bone);
}

// The same for a name, a pattern or a list of them. Parents come first.
std::vector<std::size_t> bones_named(const TomlValue& value, const Rig& rig);

}  // namespace animac
