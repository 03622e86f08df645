#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "media/output_guard.hpp"

namespace animac {

// The names of files that are counted from 0.
struct FileSeries {
  std::string before;
  int digits = 1;  // at least
  std::string after;

  std::string name(std::int64_t number) const;
};

// Numbered files that appear together or not at all. They gather in a hidden folder, and take their
// names in `commit`. Everything throws Error.
class OutputFolder {
 public:
  // Each series will have `count` files. `name` is what a message calls them.
  OutputFolder(std::filesystem::path folder, const std::string& name,
               std::vector<FileSeries> series, std::int64_t count, Replace replace);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  void write(std::size_t series, std::int64_t number, std::string_view bytes);
  // Also removes what is left of an earlier and longer output, which would pass for its end.
  void commit();

 private:
  void check_names() const;
  void remove_leftovers(const FileSeries& series) const;

  std::filesystem::path folder_;
  std::filesystem::path temp_folder_;
  std::vector<FileSeries> series_;
  std::int64_t count_;
  Replace replace_;
};

}  // namespace animac
