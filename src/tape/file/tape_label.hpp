#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/flicks.hpp"
#include "core/base/transition.hpp"
#include "core/deck/asset_digest.hpp"
#include "core/deck/provenance.hpp"
#include "load/formats/rig/rig_file.hpp"
#include "tape/file/recording_file.hpp"

namespace animac {

// The metadata stored in a tape's file. An audio editor may strip it.
struct TapeLabel {
  std::string name;                   // of the rig
  std::string rig;                    // its text
  std::vector<std::string> settings;  // PATH=VALUE, where the take's rig differed from that text
  int take = 0;                       // the same on all of its reels
  int reel = 1;
  Flicks origin = 0;  // the time of the first sample
  Flicks begin = 0;   // where playing begins
  Flicks stamp = 0;   // the first sample's time code

  // Only for a rig with artwork. The file stores the folder relative to the tape, so that the two
  // can be moved together; here it is resolved.
  std::string folder;
  std::vector<AssetDigest> asset_digests;

  Provenance provenance;  // with paths likewise; empty on an older tape

  // Of a recorded show.
  Flicks piece_begin = 0;    // where its videos started
  bool has_leaving = false;  // a file was written beside it

  // Only in the file of a piece that is leaving, whose sound track has the progress.
  std::optional<TransitionState> transition;
};

// The label for a rig that was read from `text` and may have been changed since.
TapeLabel make_label(std::string name, std::string text, const Rig& rig);

// `tape` is the file named in any Error.
RigFile rig_of(const TapeLabel& label, const std::filesystem::path& tape);

std::filesystem::path label_sidecar_path(std::filesystem::path tape);

// Stores the label in `format` or, if it is too large, in a sidecar file. Throws Error.
void attach_label(const TapeLabel& label, const std::filesystem::path& tape,
                  RecordingFormat& format);

// Empty if it has been stripped. Throws Error if it is damaged.
std::optional<TapeLabel> read_label(const std::filesystem::path& tape);

}  // namespace animac
