#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "load/formats/rig/rig_editor.hpp"
#include "load/program/load.hpp"

namespace animac {

// A rig's text, with its other files still found once it has moved from one folder to another.
std::string relocate_rig_paths(const std::string& text, const std::filesystem::path& from,
                               const std::filesystem::path& to);

// A rig that is being changed, with undo. What has not been saved is kept among the user's settings
// until it is saved or thrown away, so that neither a crash nor quitting loses it. For one thread.
class RigDocument {
 public:
  // `file` is where `text` came from. Throws Error.
  RigDocument(std::filesystem::path file, const std::string& text);

  const std::filesystem::path& file() const noexcept { return file_; }
  const Rig& rig() const noexcept { return current_.text->rig(); }
  const std::string& text() const noexcept { return current_.text->text(); }
  const Keyframes& keys() const noexcept { return current_.text->keys(); }
  std::vector<double> key_times() const { return current_.text->key_times(); }
  bool is_new() const noexcept { return current_.is_new; }
  const std::string& saved_text() const noexcept { return saved_; }
  bool is_changed() const noexcept { return current_.is_new || current_.text->text() != base_; }
  // What the engine should play in place of the file.
  std::optional<RigDraft> draft() const;

  // Changes with one `gesture`, other than 0, are undone together. Throws Error, and changes
  // nothing.
  void edit(const std::function<void(RigEditor&)>& change, unsigned undo_group = 0);
  void start_new();

  bool can_undo() const noexcept { return !undo_.empty(); }
  bool can_redo() const noexcept { return !redo_.empty(); }
  void undo() { step(undo_, redo_); }
  void redo() { step(redo_, undo_); }

  // Whether it has a file of the user's own to go back to.
  bool has_own_file() const;
  // Throws Error if that has been changed by another hand.
  void check_file_unchanged() const;
  // Replaces any file that is there. Throws Error.
  void save_as(const std::filesystem::path& path);
  // The text as it would be saved there, where the way to its artwork may differ.
  std::string text_for(const std::filesystem::path& path) const;

  // Brings the kept copy up to date. Throws Error.
  void autosave();
  // Work on this file that was left unsaved before. Nothing is kept until it has been settled.
  bool has_autosave() const noexcept { return has_autosave_; }
  void restore_autosave();  // throws Error
  void discard_autosave();

 private:
  struct State {
    std::shared_ptr<const RigEditor> text;
    bool is_new = false;  // and so must not be saved over the file
  };

  void push_state(State state);
  void step(std::deque<State>& from, std::deque<State>& to);
  State state_of(std::string text, bool is_new, const std::filesystem::path& file = {}) const;
  std::filesystem::path autosave_path(bool is_new) const;
  std::string autosave_header() const;
  bool autosave_exists(bool is_new) const;
  void remove_autosave(bool is_new) const;

  std::filesystem::path file_;
  std::string saved_;  // as the file has it
  std::string base_;   // the same, as a RigText has it
  State current_;
  std::deque<State> undo_, redo_;
  unsigned undo_group_ = 0;
  std::shared_ptr<const RigEditor> autosaved_;
  bool has_autosave_ = false;
  bool is_outdated_ = false;  // that work began from an older file
};

}  // namespace animac
