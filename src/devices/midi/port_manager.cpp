#include "devices/midi/port_manager.hpp"

#include <bit>

#include "devices/device_names.hpp"
#include "devices/midi/port_names.hpp"
#include "devices/midi/serial_midi.hpp"

namespace animac {
namespace {

// Each attempt creates a client, so retries back off for a port that another application holds.
bool should_retry(unsigned scans_refused) {
  return scans_refused % 16 == 0 || std::has_single_bit(scans_refused);
}

}  // namespace

MidiPortManager::MidiPortManager(MidiDispatcher& dispatcher,
                                 const std::vector<MidiBackendFactory>& factories,
                                 MidiBackendFactory server)
    : dispatcher_(dispatcher), server_(std::move(server)) {
  for (const MidiBackendFactory& open : factories) {
    if (backends_.size() == MidiSlots::own) break;
    backends_.emplace_back();
    if (!open_backend(static_cast<int>(backends_.size()) - 1, open)) backends_.pop_back();
  }
  if (server_ && backends_.size() < MidiSlots::own) {
    server_index_ = static_cast<int>(backends_.size());
    backends_.emplace_back();
    open_backend(server_index_, server_);
  }
  if (dispatcher.serial_patterns().empty()) return;
  backends_.push_back(open_serial_midi(
      dispatcher.serial_patterns(),
      std::bind_front(&MidiDispatcher::receive, &dispatcher, static_cast<int>(backends_.size())),
      std::bind_front(&MidiDispatcher::on_error, &dispatcher)));
}

bool MidiPortManager::open_backend(int index, const MidiBackendFactory& open) {
  backends_[index] = open("animac", std::bind_front(&MidiDispatcher::receive, &dispatcher_, index));
  if (backends_[index] && backends_[index]->open_own_ports(index)) {
    connections_[index] = Connection{{.backend = index}, FeedbackState::open};
    dispatcher_.activate_slot(index, index, "animac:in");
  }
  return backends_[index] != nullptr;
}

// A dead server's backend is destroyed once a scan has released all its ports.
void MidiPortManager::reconnect_server() {
  constexpr unsigned scans_between_tries = 5;
  if (server_index_ < 0) return;
  std::unique_ptr<MidiBackend>& backend = backends_[server_index_];
  const auto is_its = [this](const auto& connection) {
    return connection && connection->source.backend == server_index_;
  };
  if (backend && !backend->alive() && std::ranges::none_of(connections_, is_its)) backend.reset();
  if (!backend && ++scans_without_server_ % scans_between_tries == 0)
    open_backend(server_index_, server_);
}

void MidiPortManager::scan() {
  reconnect_server();
  const std::vector<Source> sources = list_sources();
  for (int slot = 0; std::optional<Connection>& connection : connections_) {
    if (connection) check(slot, *connection, sources);
    ++slot;
  }

  std::map<std::string, unsigned> refused;
  for (const Source& source : sources) {
    if (is_connected(source)) continue;
    const std::string driver = backends_[source.backend]->driver();
    const MidiPort port{stable_name(source.name), driver, is_hardware(source.name, driver)};
    if (driver != serial_driver && !dispatcher_.wants(port)) continue;
    const unsigned scans = scans_refused_[source.name];
    if (!should_retry(scans) || !connect(source)) refused[source.name] = scans + 1;
  }
  scans_refused_ = std::move(refused);
}

std::vector<MidiPortManager::Source> MidiPortManager::list_sources() {
  std::vector<Source> sources;
  for (int index = 0; index < std::ssize(backends_); ++index) {
    if (!backends_[index] || !backends_[index]->alive()) continue;
    const std::vector<std::string> names = backends_[index]->sources();
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (!is_selectable_port(*name, index > 0)) continue;
      sources.push_back({index, *name, static_cast<int>(std::count(names.begin(), name, *name)),
                         static_cast<int>(std::ranges::count(names, *name))});
    }
  }
  return sources;
}

// Frees the slot if its port has disconnected, even briefly.
void MidiPortManager::check(int slot, Connection& connection, std::span<const Source> sources) {
  MidiBackend& backend = *backends_[connection.source.backend];
  if (slot < MidiSlots::own) {
    if (backend.alive()) return;
  } else if (std::ranges::count(sources, connection.source) > 0 &&
             backend.is_input_connected(slot)) {
    // The feedback port may appear later than the source, or disappear without it.
    if (connection.feedback_port == FeedbackState::none || !backend.is_output_connected(slot)) {
      connection.feedback_port = FeedbackState::untried;
    }
    return;
  }
  dispatcher_.deactivate_slot(connection.source.backend, slot);
  backend.disconnect(slot);
  slots_.release(slot);
  connections_[slot].reset();
}

bool MidiPortManager::is_connected(const Source& source) const {
  return std::ranges::any_of(connections_, [&](const auto& connection) {
    return connection && connection->source == source;
  });
}

bool MidiPortManager::connect(const Source& source) {
  const std::optional<int> slot = slots_.choose(source.name);
  if (!slot || !backends_[source.backend]->connect_input(*slot, source.name, source.nth))
    return false;
  slots_.take(*slot, source.name);
  connections_[*slot] = Connection{source};
  dispatcher_.activate_slot(source.backend, *slot, stable_name(source.name));
  return true;
}

void MidiPortManager::send(int slot, MidiMessage message) {
  std::optional<Connection>& connection = connections_[slot];
  if (!connection || !backends_[connection->source.backend]->alive()) return;
  if (connection->feedback_port == FeedbackState::untried) {
    connection->feedback_port =
        open_feedback_port(slot, connection->source) ? FeedbackState::open : FeedbackState::none;
  }
  if (connection->feedback_port == FeedbackState::open)
    backends_[connection->source.backend]->send(slot, message);
}

bool MidiPortManager::open_feedback_port(int slot, const Source& source) {
  MidiBackend& backend = *backends_[source.backend];
  const std::optional<std::string> name = feedback_port(source.name, backend.destinations());
  return name && backend.connect_output(slot, *name, source.nth);
}

}  // namespace animac
