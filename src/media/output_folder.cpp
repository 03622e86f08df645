#include "media/output_folder.hpp"

#include <fmt/format.h>

#include <charconv>
#include <random>
#include <set>
#include <utility>

#include "media/output_file.hpp"
#include "platform/files.hpp"

namespace animac {

std::string FileSeries::name(std::int64_t number) const {
  return fmt::format("{}{:0{}}{}", before, number, digits, after);
}

OutputFolder::OutputFolder(std::filesystem::path folder, const std::string& name,
                           std::vector<FileSeries> series, std::int64_t count, Replace replace)
    : folder_(std::move(folder)),
      temp_folder_(folder_ / fmt::format(".animac-{:08x}.part", std::random_device()())),
      series_(std::move(series)),
      count_(count),
      replace_(replace) {
  check_names();
  std::error_code failure;
  if (!std::filesystem::create_directory(temp_folder_, failure))
    throw write_failure(name, failure ? failure : std::make_error_code(std::errc::file_exists));
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(temp_folder_, ignored);
}

// It goes by what is there, since there may be millions to come. Only the number is taken from each
// name, and the file system says whether letter case matters.
void OutputFolder::check_names() const {
  std::set<std::filesystem::path> paths;
  std::error_code unknown;
  for (const auto& entry : std::filesystem::directory_iterator(folder_ / ".", unknown)) {
    const std::string name = entry.path().filename().string();
    for (const FileSeries& series : series_) {
      if (name.size() <= series.before.size() + series.after.size()) continue;
      std::int64_t number = -1;
      std::from_chars(name.data() + series.before.size(),
                      name.data() + name.size() - series.after.size(), number);
      if (number >= 0 && number < count_) paths.insert(folder_ / series.name(number));
    }
  }
  for (const std::filesystem::path& path : paths) {
    if (exists(path, unknown) && !is_regular_file(path, unknown))
      throw Error({path.string()}, "this is not a plain file", "move it, or choose another name");
    check_replaceable(path, replace_);
  }
}

void OutputFolder::write(std::size_t series, std::int64_t number, std::string_view bytes) {
  write_file(temp_folder_ / series_[series].name(number), bytes);
}

void OutputFolder::remove_leftovers(const FileSeries& series) const {
  for (std::int64_t number = count_;; ++number) {
    const std::filesystem::path path = folder_ / series.name(number);
    std::error_code stays;
    if (!is_regular_file(symlink_status(path, stays))) return;
    try {
      check_replaceable(path, Replace::render);
    } catch (const Error&) {
      return;
    }
    remove(path, stays);
  }
}

void OutputFolder::commit() {
  check_names();  // one may have come meanwhile
  for (const FileSeries& series : series_) {
    for (std::int64_t number = 0; number < count_; ++number) {
      const std::string name = series.name(number);
      std::error_code failure;
      rename_over(temp_folder_ / name, folder_ / name, failure);
      if (failure) throw write_failure((folder_ / name).string(), failure);
    }
    remove_leftovers(series);
  }
}

}  // namespace animac
