#pragma once

#include <map>

#include "devices/midi/backend.hpp"
#include "devices/midi/dispatcher.hpp"

namespace animac {

// The driver side of a MidiHub: it keeps the wanted ports connected to slots. Used only on the
// hub's thread, and any call may block.
class MidiPortManager {
 public:
  // Opens animac's own ports in each backend that works. `server` is tried after the others, and
  // retried while it is absent or dead. The dispatcher must outlive this.
  MidiPortManager(MidiDispatcher& dispatcher, const std::vector<MidiBackendFactory>& factories,
                  MidiBackendFactory server = {});

  // Disconnects the ports that have gone, and connects new ones.
  void scan();

  void send(int slot, MidiMessage message);

 private:
  // With duplicate names there is no telling which port has gone. So `same_name_count` is part of a
  // source's identity, and all are reconnected when it changes.
  struct Source {
    int backend = 0;
    std::string name;
    int nth = 0;
    int same_name_count = 0;
    bool operator==(const Source&) const = default;
  };

  enum class FeedbackState { untried, open, none };

  struct Connection {
    Source source;
    FeedbackState feedback_port = FeedbackState::untried;
  };

  bool open_backend(int index, const MidiBackendFactory& open);
  void reconnect_server();
  std::vector<Source> list_sources();
  void check(int slot, Connection& connection, std::span<const Source> sources);
  bool is_connected(const Source& source) const;
  bool connect(const Source& source);
  bool open_feedback_port(int slot, const Source& source);

  MidiDispatcher& dispatcher_;
  std::vector<std::unique_ptr<MidiBackend>> backends_;  // each owns the slot of its index
  MidiBackendFactory server_;
  int server_index_ = -1;  // the only backend that may be null
  unsigned scans_without_server_ = 0;
  MidiSlots slots_;
  std::array<std::optional<Connection>, MidiSlots::count> connections_;
  std::map<std::string, unsigned> scans_refused_;  // by the name of a port that would not open
};

}  // namespace animac
