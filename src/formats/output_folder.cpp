#include "formats/output_folder.hpp"

#include <fmt/core.h>

#include <random>

#include "formats/output_file.hpp"

namespace animac {

OutputFolder::OutputFolder(std::filesystem::path folder, const std::string& name)
    : folder_(std::move(folder)),
      drafts_(folder_ / fmt::format(".animac-{:08x}.part", std::random_device()())) {
  std::error_code failure;
  if (!std::filesystem::create_directory(drafts_, failure))
    throw unwritable(name, failure ? failure : std::make_error_code(std::errc::file_exists));
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(drafts_, ignored);
}

std::filesystem::path OutputFolder::add(const std::string& name) {
  // Found now, this cannot stop `commit` halfway.
  if (std::error_code ignored; is_directory(folder_ / name, ignored))
    throw unwritable((folder_ / name).string(), std::make_error_code(std::errc::is_a_directory));
  return drafts_ / names_.emplace_back(name);
}

void OutputFolder::commit() {
  for (const std::string& name : names_) {
    std::error_code failure;
    std::filesystem::rename(drafts_ / name, folder_ / name, failure);
    if (failure) throw unwritable((folder_ / name).string(), failure);
  }
}

}  // namespace animac
