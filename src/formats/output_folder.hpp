#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace animac {

// Files that appear together or not at all. They gather in a hidden folder, and take their names in
// `commit`. Everything throws Error.
class OutputFolder {
 public:
  // `name` is what a message calls them.
  OutputFolder(std::filesystem::path folder, const std::string& name);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  // Where to write the file that will have this name.
  std::filesystem::path add(const std::string& name);
  void commit();

 private:
  std::filesystem::path folder_;
  std::filesystem::path drafts_;
  std::vector<std::string> names_;
};

}  // namespace animac
