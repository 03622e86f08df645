#include "show/check.hpp"

#include "formats/rig_file.hpp"
#include "show/shipped.hpp"

namespace animac {

Findings check_file(const std::string& name, double) {
  TomlFile file = TomlFile::read(find_rig(name));
  return {"a rig", read_rig(file).warnings};
}

}  // namespace animac
