#pragma once

#include "core/control/control.hpp"
#include "load/formats/toml_fields.hpp"

namespace animac {

// A change to a [[control]] that has a target. What is left out stays as it is.
struct ControlChange {
  std::optional<Range> range;  // at the knob's start and at its end
  std::optional<float> curve;
  std::optional<Takeover> takeover;
  bool reverses = false;
};

// The lines of a table that does what the control's own does, in any map with that many `strips`.
// It has no `alone`. Throws Error.
std::string table_text(const Control& control, const Rig& rig, int strips);

// Edits a map's text, keeping its comments and layout. Everything throws Error.
class MapEditor {
 public:
  // `text` is already decoded.
  MapEditor(std::string text, std::string file) : toml_(std::move(text), std::move(file)) {}

  const std::string& text() const noexcept { return toml_.text(); }
  std::size_t tables() const { return items_of(toml_.root(), "control").size(); }
  int strips() const;

  // `control` is the first that was read from that table, or from one like it.
  void change(std::size_t table, const Control& control, const ControlChange& change);
  void remove(std::size_t table);

 private:
  TomlText toml_;
};

}  // namespace animac
