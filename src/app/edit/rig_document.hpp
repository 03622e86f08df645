#pragma once

#include <functional>
#include <memory>

#include "app/edit/document_files.hpp"
#include "app/edit/undo_history.hpp"
#include "load/formats/rig/rig_editor.hpp"
#include "tape/file/program_request.hpp"

namespace animac {

// Rewrites a rig's relative paths for a move from one folder to another.
std::string relocate_rig_paths(const std::string& text, const std::filesystem::path& from,
                               const std::filesystem::path& to);

// A rig being edited, with undo. Unsaved changes are autosaved in the user's settings folder until
// they are saved or discarded, so neither a crash nor quitting loses them. For one thread.
class RigDocument {
 public:
  // `file` is where `text` came from. With none, the host keeps it and nothing is autosaved.
  // Throws Error.
  RigDocument(std::filesystem::path file, const std::string& text);
  RigDocument(const RigDocument&) = delete;
  RigDocument& operator=(const RigDocument&) = delete;

  const std::filesystem::path& file() const noexcept { return file_; }
  const RigEditor& editor() const noexcept { return *current_.text; }
  const Rig& rig() const noexcept { return current_.text->rig(); }
  const std::string& text() const noexcept { return current_.text->text(); }
  const Keyframes& keys() const noexcept { return current_.text->keys(); }
  std::vector<double> key_times() const { return current_.text->key_times(); }
  FormulaTexts formula(std::size_t effect) const { return current_.text->formula(effect); }
  bool is_new() const noexcept { return current_.is_new; }
  const std::string& saved_text() const noexcept { return saved_; }
  bool is_changed() const noexcept { return current_.is_new || current_.text->text() != base_; }
  // What the engine should play in place of the file.
  std::optional<RigDraft> draft() const;

  // Edits with the same nonzero `undo_group` are undone together. If it throws Error, nothing
  // changes.
  void edit(const std::function<void(RigEditor&)>& change, unsigned undo_group = 0);
  void start_new();

  bool can_undo() const noexcept { return history_.can_undo(); }
  bool can_redo() const noexcept { return history_.can_redo(); }
  void undo() { history_.undo(); }
  void redo() { history_.redo(); }

  // Whether it has a file of the user's own to save to.
  bool has_own_file() const;
  // Throws Error if another application has changed that file.
  void check_file_unchanged() const;
  // Replaces any file that is there. Throws Error.
  void save_as(const std::filesystem::path& path);

  // Another file, as the text would name it.
  std::string relative_path(const std::filesystem::path& other) const;

  // Updates the autosave file. Throws Error.
  void autosave();
  // Whether an earlier session left an autosave of this file. Autosaving is off until that is
  // restored or discarded.
  bool has_autosave() const noexcept { return has_autosave_; }
  void restore_autosave();  // throws Error
  void discard_autosave();

 private:
  struct State {
    std::shared_ptr<const RigEditor> text;
    bool is_new = false;  // and so must not be saved over the file
  };

  State state_of(std::string text, bool is_new, const std::filesystem::path& file = {}) const;
  Autosave autosave_of(bool is_new) const { return Autosave(file_, is_new ? "-new" : ""); }
  std::optional<std::string> known_base() const;

  std::filesystem::path file_;
  std::string saved_;  // the file's text
  std::string base_;   // the same, after a round trip through `RigEditor`
  UndoHistory<State> history_;
  const State& current_ = history_.current();
  std::shared_ptr<const RigEditor> autosaved_;
  bool has_autosave_ = false;
  bool is_outdated_ = false;  // the restored autosave began from an older file
};

}  // namespace animac
