#pragma once

#include "core/engine/program.hpp"
#include "tape/file/tape_label.hpp"

namespace animac {

// The tape label that describes a program.
inline TapeLabel make_label(const Program& program) {
  TapeLabel label = make_label(program.name, program.source, program.rig);
  label.folder = program.folder;
  label.asset_digests = program.asset_digests;
  label.provenance = program.provenance;
  return label;
}

}  // namespace animac
