#include "media/output_guard.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <optional>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "media/output_mark.hpp"
#include "platform/files.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

struct NotedInputs {
  std::mutex mutex;
  std::optional<std::vector<fs::path>> paths;  // sorted
};

// Never destroyed, since a thread may still be reading as the program leaves.
NotedInputs& noted_inputs() {
  static auto* const inputs = new NotedInputs;
  return *inputs;
}

thread_local int input_log_pauses = 0;

std::vector<fs::path> inputs_so_far() {
  const std::scoped_lock lock(noted_inputs().mutex);
  return noted_inputs().paths.value_or(std::vector<fs::path>());
}

}  // namespace

InputLog::InputLog() {
  const std::scoped_lock lock(noted_inputs().mutex);
  noted_inputs().paths.emplace();
}

InputLog::~InputLog() {
  const std::scoped_lock lock(noted_inputs().mutex);
  noted_inputs().paths.reset();
}

InputLog::Pause::Pause() { ++input_log_pauses; }
InputLog::Pause::~Pause() { --input_log_pauses; }

void note_input(const fs::path& path) {
  NotedInputs& inputs = noted_inputs();
  const std::scoped_lock lock(inputs.mutex);
  if (!inputs.paths || input_log_pauses > 0) return;
  std::error_code unknown;
  const fs::path whole = absolute(path, unknown);
  const auto place = std::ranges::lower_bound(*inputs.paths, whole);
  if (place == inputs.paths->end() || *place != whole) inputs.paths->insert(place, whole);
}

void reject_overwriting_input(const fs::path& output, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    if (std::error_code unknown; equivalent(output, input, unknown))
      throw Error({output.string()}, "this is one of the files being read or recorded",
                  "choose another name");
  }
}

bool is_read_only(const fs::path& path) {
  std::error_code unknown;
  constexpr auto writable =
      fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if ((status(path, unknown).permissions() & writable) == fs::perms::none) return true;
  std::FILE* trial = open_stream(path, "r+b");
  if (trial == nullptr) return errno == EACCES || errno == EPERM;
  std::fclose(trial);
  return false;
}

void check_replaceable(const fs::path& path, Replace replace) {
  if (path == "-") throw UsageError("this cannot go to standard output", "name a file");
  const SourceLocation place{path.string()};
  constexpr const char* remedy = "choose another name, or add --overwrite";
  std::error_code unknown;
  if (!exists(symlink_status(path, unknown))) return;
  const fs::file_status old = status(path, unknown);
  // These keep nothing that is written to them, and opening a folder fails by itself.
  if (is_fifo(old) || is_character_file(old) || is_directory(old)) return;

  if (replace != Replace::update) reject_overwriting_input(path, inputs_so_far());
  if (replace == Replace::anything) return;
  if (replace == Replace::nothing) throw Error(place, "this already exists", remedy);
  if (!exists(old)) return;
  if (is_read_only(path))
    throw Error(place, "this is read-only",
                replace == Replace::update ? "make it writable" : remedy);
  if (replace == Replace::render && !is_earlier_output(path))
    throw Error(place, "this already exists, and is not known to be an earlier output", remedy);
}

}  // namespace animac
