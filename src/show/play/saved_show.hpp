#pragma once

#include "formats/toml/file.hpp"
#include "show/load.hpp"
#include "show/play/bookmark.hpp"

namespace animac {

// All that it takes to go on with a show in another process.
struct SavedShow {
  std::filesystem::path folder;    // that its paths start from
  std::string rig;                 // as RIG would name it
  std::vector<std::string> flags;  // of `play`, each as one word
  std::string entry;               // of the set list
  std::optional<RigDraft> draft;
  bool ignores_saved_setup = false;
  Bookmark bookmark;
  std::vector<std::string> news;  // that the performer has yet to be told
};

// resume.toml in the user's folder of settings. Throws Error if they have no home.
std::filesystem::path saved_show_path();

std::string to_toml(const SavedShow& show);

// These throw Error.
SavedShow read_saved_show(TomlFile file);
SavedShow load_saved_show();
void save_show(const SavedShow& show);

}  // namespace animac
