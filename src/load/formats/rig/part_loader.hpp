#pragma once

#include <functional>

#include "load/formats/rig/part_instance.hpp"

namespace animac {

// Finds and reads the parts that one rig uses, at any depth, each once.
class PartLoader {
 public:
  // A file that is being read.
  struct Source {
    TomlValue root;
    std::filesystem::path folder;  // relative to the rig's
  };
  // Reads a whole file's figure, or one [[part]] of it.
  using Reader =
      std::function<RigFile(const TomlValue& table, const Source&, bool is_top_level, PartLoader&)>;

  PartLoader(const TomlValue& root, PartSearchPaths search_paths, Reader reader);

  // One instance for each copy that the [[chain]] and [[use]] tables under `table` ask for. Throws
  // Error.
  std::vector<PartInstance> instances_in(const TomlValue& table, const Source& source);
  // Reads every part, so that errors in unused ones are reported too.
  void read_all(const Source& source);

  // Moves the list of files that were read into `rig`.
  void export_files(RigFile& rig);

 private:
  struct File {
    TomlFile toml;
    std::filesystem::path folder;
    std::shared_ptr<const RigFile> whole;  // null while it is being read
  };

  File& open(const TomlValue& name, const Source& from);
  std::shared_ptr<const RigFile> part_named(const TomlValue& name, const Source& source);
  std::shared_ptr<const RigFile> read_part(const TomlValue& table, const Source& source,
                                           const TomlValue& referrer);
  RigFile read_nested(const TomlValue& referrer, const std::function<RigFile()>& read);

  PartSearchPaths search_paths_;
  Reader reader_;
  std::map<std::string, EmbeddedFile> embedded_;  // in the rig's own text
  std::map<std::string, File> files_;
  std::map<std::tuple<std::string, int, int>, std::shared_ptr<const RigFile>> parts_;  // by place
  std::vector<EmbeddedFile> from_disk_;
  std::vector<std::filesystem::path> paths_;
  int depth_ = 0;
  std::size_t text_bytes_ = 0;
  std::size_t size_ = 0;  // total items copied
};

}  // namespace animac
