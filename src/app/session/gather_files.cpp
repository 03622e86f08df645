#include "app/session/gather_files.hpp"

#include <algorithm>
#include <set>

#include "app/edit/document_files.hpp"
#include "app/files/load_program.hpp"
#include "app/files/shipped_files.hpp"
#include "app/inspect/check.hpp"
#include "load/resources/file_names.hpp"
#include "media/output_file.hpp"
#include "tape/file/reel_files.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_needed_by(const fs::path& file) {
  const std::string name = file.string();
  if (file_extension(name) == ".toml" && kind_of_file(name) == FileKind::rig)
    return load_program({.rig = name, .use_sidecars = true}).files;
  std::vector<fs::path> files{file};
  if (file_extension(name) != ".wav") return files;
  for (const ReelFiles& reel : find_reels({&name, 1})) {
    if (reel.label) files.insert(files.end(), reel.files.begin(), reel.files.end());
    if (reel.leaving) files.push_back(reel.leaving->files.front());
  }
  return files;
}

}  // namespace

fs::path gather_file(const fs::path& file, const fs::path& folder) {
  if (!disk().is_file(file))
    throw Error({file.string()}, "cannot read it", "check its name and folder");
  const fs::path shipped = real_folder_of(shipped_folder() / "any");
  std::set<fs::path> files{in_real_folder(file)};
  fs::path top = real_folder_of(file);
  for (const fs::path& needed : files_needed_by(file)) {
    const fs::path path = in_real_folder(needed);
    const bool is_shipped_part = path.extension() == ".toml" && lies_within(path, shipped);
    if (!disk().is_file(path) || is_shipped_part || path.root_path() != top.root_path()) continue;
    files.insert(path);
    while (!lies_within(path, top)) top = top.parent_path();
  }

  const bool is_alone = files.size() == 1 && !disk().exists(folder / file.filename());
  const fs::path home = is_alone ? folder : first_unused_path(folder / file.stem());
  for (const fs::path& path : files) {
    const fs::path copy = home / path.lexically_relative(top);
    std::error_code failure;
    create_directories(copy.parent_path(), failure);
    if (!failure) copy_file(path, copy, failure);
    if (!failure) continue;
    if (std::error_code stuck; failure != std::errc::file_exists) remove(copy, stuck);
    throw write_failure(copy.string(), failure);
  }
  return home / in_real_folder(file).lexically_relative(top);
}

}  // namespace animac
