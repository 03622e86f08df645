#include "tape/file/safe_output.hpp"

#include <fmt/format.h>

#include <random>

#include "core/base/text.hpp"
#include "media/output_file.hpp"
#include "platform/files.hpp"
#include "tape/file/tape_label.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

// In the target's own folder, because a rename is atomic only within one file system.
struct TempRecording {
  explicit TempRecording(const fs::path& target)
      : path(target.parent_path() / fmt::format(".animac-{:08x}.part", std::random_device()())) {}
  TempRecording(const TempRecording&) = delete;
  TempRecording& operator=(const TempRecording&) = delete;

  ~TempRecording() {
    std::error_code ignored;
    fs::remove(path, ignored);
    fs::remove(label, ignored);
  }

  fs::path path;
  fs::path label = label_sidecar_path(path);
};

}  // namespace

void record_atomically(const fs::path& path, Replace replace, double bytes,
                       const std::function<void(const fs::path&)>& record) {
  if (std::error_code unknown; is_other(path, unknown))
    throw Error({path.string()}, "this is not a plain file", "name a file on a disk");
  OutputFile(path, replace).require_space(static_cast<std::int64_t>(bytes));
  std::error_code failure;
  const fs::path target = resolve_symlinks(path);

  const TempRecording draft(target);
  try {
    record(draft.path);
  } catch (const Error& error) {
    const std::string message = error.what();
    const std::string lead = printable(draft.path.string() + ": ");
    if (!message.starts_with(lead)) throw;
    throw Error({path.string()}, message.substr(lead.size()), "");  // hide the temporary name
  }
  check_replaceable(path, replace);  // a file may have appeared meanwhile
  std::error_code absent;
  if (const fs::file_status old = status(target, absent); exists(old))
    permissions(draft.path, old.permissions() | fs::perms::owner_write, absent);
  if (exists(draft.label, absent)) {
    check_replaceable(label_sidecar_path(path), replace);
    rename_over(draft.label, label_sidecar_path(path), failure);
  }
  if (!failure) rename_over(draft.path, target, failure);
  if (failure) throw write_failure(path.string(), failure);
}

}  // namespace animac
