#include "tape/file/reel_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "load/resources/file_names.hpp"
#include "media/file_kinds.hpp"
#include "media/output_guard.hpp"
#include "media/wav_file.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;

constexpr const char* digits = "0123456789";
constexpr std::size_t max_track_files = 256;

// "take-12b.wav" is "take-", 12 and "b.wav".
struct NumberedName {
  explicit NumberedName(const fs::path& path) : before(path.stem().string()) {
    const std::size_t end = before.find_last_of(digits) + 1;
    const std::size_t first = end == 0 ? 0 : before.find_last_not_of(digits, end - 1) + 1;
    if (end == 0 || end - first > 6) return;
    number = std::stoi(before.substr(first, end - first));
    after = before.substr(end) + path.extension().string();
    before.resize(first);
  }

  std::string before;
  int number = -1;
  std::string after;
};

// The sound files in a folder that satisfy `passes`, sorted by number.
std::vector<fs::path> numbered_files(const fs::path& folder, const auto& passes) {
  std::map<std::pair<int, std::string>, fs::path> found;
  std::error_code unreadable;
  for (const fs::path& path : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    const NumberedName name(path);
    if (path.filename().string().starts_with('.') || !passes(path, name)) continue;
    found[{name.number, name.before + name.after}] = folder / path.filename();
  }
  std::vector<fs::path> files;
  files.reserve(found.size());
  for (const auto& [order, path] : found) files.push_back(path);
  return files;
}

std::vector<fs::path> track_files(std::span<const std::string> names) {
  if (names.size() > 1) return {names.begin(), names.end()};
  const fs::path path = names.front();
  if (std::error_code unknown; is_directory(path, unknown)) {
    return numbered_files(path, [](const fs::path& file, const NumberedName& /*name*/) {
      return has_tape_extension(file);
    });
  }
  const NumberedName first(path);
  if (first.number < 0 || WavReader(path).channels() > 1) return {path};
  return numbered_files(path.parent_path(),
                        [&](const fs::path& /*file*/, const NumberedName& name) {
                          return name.before == first.before && name.after == first.after;
                        });
}

ReelFiles with_label(std::vector<fs::path> files) {
  ReelFiles reel{std::move(files)};
  if (reel.files.size() > 1) return reel;
  const WavReader opens(reel.files.front());
  try {
    reel.label = read_label(reel.files.front());
  } catch (const Error& error) {
    reel.label_error = error.what();
  }
  return reel;
}

// Other takes may be numbered in between, since an existing file's number is never reused.
std::optional<ReelFiles> reel_after(const ReelFiles& reel) {
  if (!reel.label) return std::nullopt;
  const InputLog::Pause only_looking;
  // Offline takes share one take number, to be reproducible, so their times must also line up.
  const WavReader file(reel.files.front());
  const Flicks end =
      reel.label->origin + to_flicks(static_cast<double>(file.frames()) / file.rate_hz());
  const auto meets = [&](const TapeLabel& next) {
    return next.take == 0 ? std::abs(next.begin - end) <= flicks_per_s / 1000
                          : next.origin >= reel.label->origin;
  };
  std::error_code unknown;
  for (fs::path path = next_numbered_path(reel.files.front()); exists(path, unknown);
       path = next_numbered_path(path)) {
    try {
      ReelFiles next = with_label({path});
      if (next.label && next.label->take == reel.label->take &&
          next.label->reel == reel.label->reel + 1 && meets(*next.label))
        return next;
    } catch (const Error&) {
      continue;  // an unrelated file
    }
  }
  return std::nullopt;
}

// Of files that were left by the same render, the last is the newest.
std::shared_ptr<const ReelFiles> leaving_reel(const ReelFiles& reel) {
  if (!reel.label) return nullptr;
  const InputLog::Pause only_looking;
  std::shared_ptr<const ReelFiles> found;
  std::error_code unknown;
  for (fs::path path = leaving_path(reel.files.front()); exists(path, unknown);
       path = next_numbered_path(path)) {
    try {
      ReelFiles other = with_label({path});
      if (other.label && other.label->transition && other.label->take == reel.label->take &&
          other.label->reel == reel.label->reel && other.label->begin == reel.label->begin)
        found = std::make_shared<const ReelFiles>(std::move(other));
    } catch (const Error&) {
      continue;  // an unrelated file
    }
  }
  return found;
}

// Its artwork is part of it, whether or not the command draws that.
void note_reel(const ReelFiles& reel) {
  std::ranges::for_each(reel.files, note_input);
  if (!reel.label) return;
  for (const AssetDigest& file : reel.label->asset_digests) {
    const fs::path path = fs::path(reel.label->folder) / file.path;
    std::error_code unknown;
    note_input(exists(path, unknown) ? path : reel.files.front().parent_path() / file.path);
  }
}

}  // namespace

std::vector<ReelFiles> find_reels(std::span<const std::string> names) {
  std::vector<fs::path> files = track_files(names);
  if (files.empty() || files.size() > max_track_files) {
    throw Error({names.front()}, fmt::format("there are {} sound files here", files.size()),
                fmt::format("name a tape, or a folder of its tracks: at most {}", max_track_files));
  }
  std::vector<ReelFiles> reels{with_label(std::move(files))};
  while (std::optional<ReelFiles> next = reel_after(reels.back()))
    reels.push_back(with_label(std::move(next->files)));  // this time as an input
  for (ReelFiles& reel : reels) {
    note_reel(reel);
    reel.leaving = leaving_reel(reel);
    if (reel.leaving) note_reel(*reel.leaving);
  }
  return reels;
}

fs::path leaving_path(fs::path reel) { return reel.replace_extension(".leaving.wav"); }

fs::path next_numbered_path(const fs::path& path) {
  const NumberedName name(path);
  const std::string ending = path.extension().string();
  const bool counts = name.number >= 0 && name.after == ending && name.before.ends_with('-');
  return path.parent_path() / (counts ? fmt::format("{}{}{}", name.before, name.number + 1, ending)
                                      : path.stem().string() + "-2" + ending);
}

fs::path first_unused_path(fs::path path) {
  for (std::error_code unknown; exists(symlink_status(path, unknown));)
    path = next_numbered_path(path);
  return path;
}

}  // namespace animac
