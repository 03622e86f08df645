#pragma once

#include <map>

#include "devices/midi/dispatcher.hpp"
#include "devices/midi/backend.hpp"

namespace animac {

// The side of a MidiHub that faces the drivers: it keeps the wanted ports joined to slots.
// All of it is the hub's thread's, and any call may block.
class MidiSwitchboard {
 public:
  // Opens animac's own ports in each system that works. `server` is tried after the others, and
  // again for as long as it is absent or dead. The reception outlives it.
  MidiSwitchboard(MidiReception& reception, const std::vector<MidiOpener>& openers,
                  MidiOpener server = {});

  // Lets go of the ports that have left, and joins those that have come.
  void scan();

  void send(int slot, MidiMessage message);

 private:
  // Where names repeat, nothing says which one has left. So `namesakes` is part of what a source
  // is, and all are joined afresh when it changes.
  struct Source {
    int system = 0;
    std::string name;
    int nth = 0;
    int namesakes = 0;
    bool operator==(const Source&) const = default;
  };

  enum class WayBack { untried, open, none };

  struct Line {
    Source source;
    WayBack way_back = WayBack::untried;
  };

  bool open_system(int index, const MidiOpener& open);
  void rejoin_server();
  std::vector<Source> list_sources();
  void check(int slot, Line& line, std::span<const Source> sources);
  bool is_joined(const Source& source) const;
  bool join(const Source& source);
  bool open_way_back(int slot, const Source& source);

  MidiReception& reception_;
  std::vector<std::unique_ptr<MidiSystem>> systems_;  // each owns the slot of its index
  MidiOpener server_;
  int server_index_ = -1;  // the only system that may be null
  unsigned scans_without_server_ = 0;
  MidiSlots slots_;
  std::array<std::optional<Line>, MidiSlots::count> lines_;
  std::map<std::string, unsigned> scans_refused_;  // by the name of a port that would not open
};

}  // namespace animac
