#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "load/formats/rig/rig_editor.hpp"
#include "load/program/load.hpp"

namespace animac {

// A rig's text, with its other files still found once it has moved from one folder to another.
std::string moved_rig(const std::string& text, const std::filesystem::path& from,
                      const std::filesystem::path& to);

// A rig that is being changed, with undo. What has not been saved is kept among the user's settings
// until it is saved or thrown away, so that neither a crash nor quitting loses it. For one thread.
class Workbench {
 public:
  // `file` is where `text` came from. Throws Error.
  Workbench(std::filesystem::path file, const std::string& text);

  const std::filesystem::path& file() const noexcept { return file_; }
  const Rig& rig() const noexcept { return now_.text->rig(); }
  const std::string& text() const noexcept { return now_.text->text(); }
  const Keyframes& keys() const noexcept { return now_.text->keys(); }
  std::vector<double> key_times() const { return now_.text->key_times(); }
  bool is_new() const noexcept { return now_.is_new; }
  const std::string& saved_text() const noexcept { return saved_; }
  bool is_changed() const noexcept { return now_.is_new || now_.text->text() != base_; }
  // What the engine should play in place of the file.
  std::optional<RigDraft> draft() const;

  // Changes with one `gesture`, other than 0, are undone together. Throws Error, and changes
  // nothing.
  void edit(const std::function<void(RigText&)>& change, unsigned gesture = 0);
  void start_afresh();

  bool can_undo() const noexcept { return !past_.empty(); }
  bool can_redo() const noexcept { return !future_.empty(); }
  void undo() { step(past_, future_); }
  void redo() { step(future_, past_); }

  // Whether it has a file of the user's own to go back to.
  bool has_home() const;
  // Throws Error if that has been changed by another hand.
  void check_untouched() const;
  // Replaces any file that is there. Throws Error.
  void save_as(const std::filesystem::path& path);
  // The text as it would be saved there, where the way to its artwork may differ.
  std::string text_for(const std::filesystem::path& path) const;

  // Brings the kept copy up to date. Throws Error.
  void keep();
  // Work on this file that was left unsaved before. Nothing is kept until it has been settled.
  bool has_leftover() const noexcept { return has_leftover_; }
  void restore_leftover();  // throws Error
  void discard_leftover();

 private:
  struct State {
    std::shared_ptr<const RigText> text;
    bool is_new = false;  // and so must not be saved over the file
  };

  void become(State state);
  void step(std::deque<State>& from, std::deque<State>& to);
  State state_of(std::string text, bool is_new, const std::filesystem::path& file = {}) const;
  std::filesystem::path kept_file(bool is_new) const;
  std::string kept_heading() const;
  bool is_kept(bool is_new) const;
  void forget_kept(bool is_new) const;

  std::filesystem::path file_;
  std::string saved_;  // as the file has it
  std::string base_;   // the same, as a RigText has it
  State now_;
  std::deque<State> past_, future_;
  unsigned gesture_ = 0;
  std::shared_ptr<const RigText> kept_;
  bool has_leftover_ = false;
  bool is_behind_ = false;  // that work began from an older file
};

}  // namespace animac
