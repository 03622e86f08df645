#include "tape/file/safe_output.hpp"

#include <fmt/core.h>

#include <random>

#include "core/base/text.hpp"
#include "media/output_file.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

fs::path with_label_ending(fs::path tape) { return tape += ".label"; }

// In the target's own folder, because a rename is atomic only within one file system.
struct RecordingDraft {
  explicit RecordingDraft(const fs::path& target)
      : path(target.parent_path() / fmt::format(".animac-{:08x}.part", std::random_device()())) {}
  RecordingDraft(const RecordingDraft&) = delete;
  RecordingDraft& operator=(const RecordingDraft&) = delete;

  ~RecordingDraft() {
    std::error_code ignored;
    fs::remove(path, ignored);
    fs::remove(label, ignored);
  }

  fs::path path;
  fs::path label = with_label_ending(path);
};

}  // namespace

void record_whole(const fs::path& path, Replace replace, double bytes,
                  const std::function<void(const fs::path&)>& record) {
  if (std::error_code unknown; is_other(path, unknown))
    throw Error({path.string()}, "this is not a plain file", "name a file on a disk");
  OutputFile(path, replace).expect(static_cast<std::int64_t>(bytes));
  std::error_code failure;
  const fs::path target = through_links(path);

  const RecordingDraft draft(target);
  try {
    record(draft.path);
  } catch (const Error& error) {
    const std::string message = error.what();
    const std::string lead = printable(draft.path.string() + ": ");
    if (!message.starts_with(lead)) throw;
    throw Error({path.string()}, message.substr(lead.size()), "");  // the user knows no draft
  }
  check_replaceable(path, replace);  // one may have come meanwhile
  std::error_code absent;
  if (const fs::file_status old = status(target, absent); exists(old))
    permissions(draft.path, old.permissions() | fs::perms::owner_write, absent);
  if (exists(draft.label, absent)) {
    check_replaceable(with_label_ending(path), replace);
    rename(draft.label, with_label_ending(path), failure);
  }
  if (!failure) rename(draft.path, target, failure);
  if (failure) throw unwritable(path.string(), failure);
}

}  // namespace animac
