#pragma once

#include <map>
#include <memory>
#include <span>

#include "app/edit/document_files.hpp"
#include "app/edit/undo_history.hpp"
#include "load/formats/show_editor.hpp"

namespace animac {

// A show being edited, with undo and autosave as a RigDocument has them. It names a file in its own
// folder from there, so that the folder can be moved, and any other by its whole path. An edit that
// throws Error changes nothing. For one thread.
class ShowDocument {
 public:
  using PieceId = unsigned;  // stays with a piece as the list changes

  // An empty set, under a name in the settings folder until it is saved.
  ShowDocument();
  // `file` is where `text` came from. Throws Error.
  ShowDocument(std::filesystem::path file, std::string text);

  static std::filesystem::path untitled_file();

  const std::filesystem::path& file() const noexcept { return file_; }
  bool is_untitled() const noexcept { return is_untitled_; }
  bool is_changed() const noexcept { return editor().text() != base_; }
  const std::string& text() const noexcept { return is_changed() ? editor().text() : saved_; }
  const ShowEditor& editor() const noexcept { return *history_.current().text; }
  const std::vector<ShowFile::Entry>& pieces() const noexcept { return editor().pieces(); }
  const std::vector<PieceId>& ids() const noexcept { return history_.current().ids; }

  // Each rig is a file or the name of a shipped one.
  void insert(std::size_t at, std::span<const std::string> rigs);
  void duplicate(std::size_t piece);
  void remove(std::size_t piece);
  void clear();
  void move(std::size_t from, std::size_t to);

  void set_transition(std::size_t piece, const Transition& transition);
  // With no value, the key is removed.
  void set_number(std::size_t piece, std::string_view key, std::optional<double> number);
  void set_word(std::size_t piece, std::string_view key, std::optional<std::string_view> word);
  void set_file(std::size_t piece, std::string_view key, const std::optional<std::string>& path);

  // Those that play this file.
  std::vector<std::size_t> pieces_of(const std::filesystem::path& rig) const;
  // For each piece that lacks one, a file that it names.
  std::map<PieceId, std::string> missing_files() const;
  // The files that it names outside its folder, and a way to name others in their place.
  std::vector<std::filesystem::path> outside_files() const;
  void replace_files(const std::map<std::filesystem::path, std::filesystem::path>& copies);

  bool can_undo() const noexcept { return history_.can_undo(); }
  bool can_redo() const noexcept { return history_.can_redo(); }
  void undo();
  void redo();

  bool has_own_file() const;
  // Throws Error if another application has changed that file.
  void check_file_unchanged() const;
  // Replaces another show, but no other file. Its learned knobs and stored scenes go with it.
  // Throws Error.
  void save_as(const std::filesystem::path& path);

  // As RigDocument's.
  void autosave();
  bool has_autosave() const noexcept { return has_autosave_; }
  void restore_autosave();
  void discard_autosave();

 private:
  struct State {
    std::shared_ptr<const ShowEditor> text;
    std::vector<PieceId> ids;
  };

  State state_of(std::string text, const State& like);
  static State moved_to(const std::filesystem::path& path, const State& state);
  void edit(const std::function<void(ShowEditor&, std::vector<PieceId>&)>& change);
  void set(std::size_t piece, std::string_view key, const std::optional<std::string>& value);
  std::optional<std::string> known_base() const;
  void check_no_autosave() const;
  void copy_sidecars(const std::filesystem::path& to) const;

  std::filesystem::path file_;
  bool is_untitled_;
  PieceId last_id_ = 0;
  std::string saved_;  // the file's text
  UndoHistory<State> history_;
  std::string base_;  // `saved_`, after a round trip through `ShowEditor`
  std::shared_ptr<const ShowEditor> autosaved_;
  bool has_autosave_;
  bool is_outdated_ = false;  // the restored autosave began from an older file
};

}  // namespace animac
