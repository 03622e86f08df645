#pragma once

#include <deque>
#include <filesystem>
#include <functional>

#include "app/edit/mappings.hpp"
#include "load/formats/controls/map_editor.hpp"

namespace animac {

// Changes to the map that wins over all others, which is where learned controls go, with undo. Each
// is written at once. No other file is ever changed: its mappings are overridden by copies. If a
// function throws Error, the file is as it was. For one thread at a time.
class LearnedMap {
 public:
  // `lines` are those of one [[control]], which takes its knob from any other.
  void add(const std::filesystem::path& file, const std::string& lines);
  // The mapping is one of the program's.
  void change(const std::filesystem::path& file, const Program& program, const Mapping& mapping,
              const ControlChange& change);
  // One from another file is overridden by a control that does nothing.
  void remove(const std::filesystem::path& file, const Program& program, const Mapping& mapping);

  bool can_undo() const noexcept { return !undo_.empty(); }
  bool can_redo() const noexcept { return !redo_.empty(); }
  void undo() { step(undo_, redo_); }
  void redo() { step(redo_, undo_); }

 private:
  using Bytes = std::optional<std::string>;  // none if there is no file

  struct Step {
    std::filesystem::path file;
    Bytes from, to;
  };

  void record(const std::filesystem::path& file, const std::function<void()>& write);
  static void step(std::deque<Step>& from, std::deque<Step>& to);

  std::deque<Step> undo_, redo_;
};

bool is_from_file(const Mapping& mapping, const std::filesystem::path& file);

}  // namespace animac
