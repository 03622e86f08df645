#pragma once

#include "core/engine/program.hpp"
#include "tape/file/tape_label.hpp"

namespace animac {

// All that a tape's label says of the act that it was made with.
inline TapeLabel label_for(const Act& act) {
  TapeLabel label = label_for(act.name, act.source, act.rig);
  label.folder = act.folder;
  label.cited = act.cited;
  label.provenance = act.provenance;
  return label;
}

}  // namespace animac
