#pragma once

#include "core/engine/state.hpp"
#include "load/formats/setup_file.hpp"
#include "tape/stream/tape_request.hpp"

namespace animac {

// What the user asked of `play`, as they typed it.
struct PlayRequest {
  SignalRequest signal;
  std::optional<std::string> device;
  std::optional<int> buffer_frames;
  std::vector<std::string> midi;
  std::optional<std::string> osc;
  std::optional<std::string> input_device;
  BackingRequest backing;
  std::vector<std::string> learn;
  TapeRequest tape;
  std::optional<std::string> monitor;
  std::optional<std::string> record_beam;
  std::vector<std::string> serial;
  std::optional<std::string>
      blender;                 // no file may set it, since it can open a port to the network
  ProcessorState state;        // to go on from
  bool is_resumed = false;     // so it makes do with the files and the rate that can still be had
  bool was_recording = false;  // so a new take starts at once
  std::vector<std::string> vmc;
  std::optional<double> lead_ms;
};

// Fills the request's unset options from a show.
PlayRequest with_show(PlayRequest request, const ShowFile& show);

// The request merged over the saved set-up, with every file read: all that can be decided before
// the audio system is opened.
struct PlayPlan {
  std::optional<std::string> device;  // none: the virtual scope
  std::optional<int> rate_hz;         // none: the device's highest
  std::optional<Routing> routing;     // none: the default for the device
  ScopeProfile profile;
  std::optional<std::string> scope;  // the profile's file or name
  int buffer_frames = 0;
  std::vector<std::string> midi;
  std::vector<std::string> serial;
  double start_s = 0;
  std::optional<double> seconds;
  std::optional<std::string> osc;
  std::optional<std::string> input_device;
  BackingRequest backing;
  std::vector<std::string> learn;
  TapeRequest tape;
  std::optional<std::string> monitor;
  std::optional<std::string> record_beam;
  int slow = 1;
  std::string device_named_in;  // the file, if it was not a flag
  std::vector<Diagnostic> warnings;
  ProcessorState state;
  bool is_resumed = false;
  bool was_recording = false;
  std::optional<double> lead_s;        // none: as the rig needs
  std::string error;                   // why the last good version is in use
  std::vector<std::string> saved_vmc;  // the saved set-up's trackers, which it can do without
};

// Flags win over the saved set-up, and in each `channels` wins over a profile's routing. A set-up
// that was saved for another device, or for the virtual scope, is ignored. Throws Error and
// UsageError.
PlayPlan plan_play(const PlayRequest& request, SavedSetup saved, const FileTexts& substitutes = {});

// The same, with the saved set-up read here if it is wanted. The request remembers that and the
// scope's profile as last good, and should either have become faulty, plays with what it remembers.
PlayPlan plan_with_last_good(PlayRequest& request, bool ignores_saved);

// x,y,z, or x,y on a card that has no third output.
Routing default_routing(int device_outputs);

}  // namespace animac
