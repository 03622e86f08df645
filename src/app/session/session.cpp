#include "app/session/session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/files/load_program.hpp"
#include "app/session/gather_files.hpp"
#include "core/base/message_format.hpp"

namespace animac {
namespace {

std::string opening_title(const std::vector<std::string>& paths) {
  return "Opening " + (paths.size() == 1 ? std::filesystem::path(paths.front()).filename().string()
                                         : counted(paths.size(), "file"));
}

void collecting(std::vector<std::string>& errors, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    errors.emplace_back(error.what());
  }
}

}  // namespace

void Session::open(std::vector<std::string> paths, Target target) {
  if (paths.empty()) return;
  std::string title = opening_title(paths);
  jobs.add(std::move(title), [this, paths = std::move(paths), target, folder = set.folder()] {
    std::vector<PreparedFile> files;
    std::vector<std::string> errors;
    for (const std::string& path : paths)
      collecting(errors, [&] { files.push_back(prepare_file(path, folder)); });
    return [this, files, target, errors] { use(files, target, errors); };
  });
}

void Session::open_title(const std::string& words, const std::string& font, Target target) {
  jobs.add("Making the title", [this, words, font, target, folder = set.folder()] {
    return [this, target, file = prepare_title(words, font, folder)] { use({file}, target, {}); };
  });
}

void Session::open_for_piece(const std::string& path) {
  jobs.add(opening_title({path}), [this, path, folder = set.folder()] {
    return [this, file = prepare_file(path, folder)] {
      give_to_piece(file);
      report({file}, {});
    };
  });
}

// The figures come first, so that a song that was dropped with one goes to it.
void Session::use(const std::vector<PreparedFile>& files, Target target,
                  std::vector<std::string> errors) {
  std::vector<std::string> rigs;
  for (const PreparedFile& file : files) {
    if (file.kind == FileKind::rig) rigs.push_back(file.path);
  }
  const bool has_song = std::ranges::any_of(files, &PreparedFile::is_song);
  const bool is_for_set = target == Target::set || rigs.size() > 1 || (has_song && !rigs.empty());
  for (const PreparedFile& file : files) {
    if (file.kind == FileKind::show || (file.kind == FileKind::rig && !is_for_set))
      collecting(errors, [&] { play(file); });
  }
  if (is_for_set && !rigs.empty()) {
    on_set_changed();
    collecting(errors, [&] { set.add(rigs); });
  }
  for (const PreparedFile& file : files) {
    if (file.kind == FileKind::rig || file.kind == FileKind::show) continue;
    const bool is_backing = file.kind == FileKind::tape || file.kind == FileKind::midi;
    collecting(errors, [&] { is_for_set&& is_backing ? give_to_piece(file) : play(file); });
  }
  report(files, std::move(errors));
}

void Session::play(const PreparedFile& file) {
  if (file.kind == FileKind::font) return on_font(file.path);
  if (file.is_song) return play_song(file);
  app_.open_file(file.path, file.loaded ? file.loaded->entry : 0);
  set.follow(app_.host()->programs().status());
}

// Only a piece can have a song, so a rig that plays alone becomes one.
void Session::play_song(const PreparedFile& song) {
  if (app_.plan().tape.plays())
    throw Error({song.path}, "a song cannot be added under a tape", "eject that first");
  const std::optional<std::size_t> piece = set.playing();
  piece ? set.select(*piece) : set.add_playing();
  give_to_piece(song);
  on_set_changed();
}

void Session::give_to_piece(const PreparedFile& file) {
  const std::optional<std::size_t> piece = set.selected();
  if (!piece) throw Error({file.path}, "there is no piece to give this to", "add a figure first");
  if (file.kind != FileKind::rig && file.kind != FileKind::midi && file.kind != FileKind::tape)
    throw Error({file.path}, "a piece cannot have this",
                "choose a figure, a song, a tape or a MIDI file");
  const char* key = file.kind == FileKind::rig    ? "file"
                    : file.kind == FileKind::midi ? "midi_file"
                    : file.is_song                ? "sound"
                                                  : "tape";
  set.document().set_file(*piece, key, file.path);
  if (file.kind == FileKind::midi || file.is_song) return;

  // A tape that does not fit the figure must not come to light on stage.
  if (!set.document().pieces()[*piece].tape) return;
  ProgramRequest request = set.request(*piece);
  request.tape.clear();
  jobs.add("Checking the tape", [request] {
    load_program(request);
    return [] {};
  });
}

// As one message, since a view shows only the last.
void Session::report(const std::vector<PreparedFile>& files, std::vector<std::string> errors) {
  MessageQueue& messages = app_.host()->messages();
  std::vector<std::string> imported;
  for (const PreparedFile& file : files) {
    errors.insert(errors.end(), file.warnings.begin(), file.warnings.end());
    if (file.is_imported) imported.push_back(file.path);
  }
  if (!imported.empty())
    messages.info((imported.size() == 1 ? "its rig is " : "their rigs are ") +
                  listed(imported, "and"));
  if (!errors.empty()) messages.warn(fmt::format("{}", fmt::join(errors, "\n")));
}

void Session::gather_files() {
  const std::vector<std::filesystem::path> files = set.document().outside_files();
  jobs.add("Copying " + counted(files.size(), "file"), [this, files, folder = set.folder()] {
    std::map<std::filesystem::path, std::filesystem::path> copies;
    std::vector<std::string> errors;
    for (const std::filesystem::path& file : files)
      collecting(errors, [&] { copies.emplace(file, gather_file(file, folder)); });
    return [this, copies, errors] {
      set.document().replace_files(copies);
      report({}, errors);
    };
  });
}

void Session::service() {
  const std::vector<std::string>& playing = app_.plan().tape.program.tape;
  if (std::filesystem::path recorded = app_.host()->last_take(); !recorded.empty()) {
    last_take_ = std::move(recorded);
  } else if (!playing.empty()) {
    last_take_ = playing.front();
  }
  jobs.service();
  set.commit();
}

}  // namespace animac
