#include "devices/midi/dispatcher.hpp"

#include <utility>

namespace animac {
namespace {

// Returns whether the hook completed. An exception from it must not stop MIDI input.
template <class Hook, class... Arguments>
bool invoke_safely(const Hook& hook, const Arguments&... arguments) {
  try {
    if (hook) hook(arguments...);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

bool MidiDispatcher::wants(const MidiPort& port) {
  const std::scoped_lock lock(hooks_mutex_);
  try {
    return !closed_ && hooks_.wanted && hooks_.wanted(port);
  } catch (const std::exception&) {
    return false;
  }
}

void MidiDispatcher::activate_slot(int backend, int slot, const std::string& name) {
  const std::scoped_lock lock(hooks_mutex_);
  if (closed_) return;
  invoke_safely(hooks_.on_connect, slot, name);
  gates_[backend][slot].open();
  rename(slot, name);
}

void MidiDispatcher::deactivate_slot(int backend, int slot) {
  const std::scoped_lock lock(hooks_mutex_);
  if (closed_) return;
  gates_[backend][slot].close();
  invoke_safely(hooks_.on_disconnect, rename(slot, ""));
}

void MidiDispatcher::on_error(const std::string& message) {
  const std::scoped_lock lock(hooks_mutex_);
  if (!closed_) invoke_safely(hooks_.on_error, message);
}

void MidiDispatcher::receive(int backend, int slot, MidiBytes bytes, double ahead_s) noexcept
    ANIMAC_NONBLOCKING {
  gates_[backend][slot].run_if_open([&] {
    read_sysex(bytes, [&](MidiMessage part) {
      if (hooks_.receive && !hooks_.receive(slot, part, ahead_s)) ++dropped_;
    });
    if (is_ignorable_midi(bytes)) return;
    const std::optional<MidiMessage> message = read_midi(bytes);
    if (!message || (hooks_.receive && !hooks_.receive(slot, *message, ahead_s))) ++dropped_;
    ++received_;
  });
}

void MidiDispatcher::close() noexcept {
  const std::scoped_lock lock(hooks_mutex_);
  closed_ = true;
  for (auto& gates : gates_) {
    for (CallbackGate& gate : gates) gate.close();
  }
}

std::vector<std::string> MidiDispatcher::names() const {
  const std::scoped_lock lock(names_mutex_);
  std::vector<std::string> names;
  for (int slot = 0; slot < MidiSlots::count; ++slot) {
    const bool repeats_own = slot < MidiSlots::own && !names.empty();
    if (!names_[slot].empty() && !repeats_own) names.push_back(names_[slot]);
  }
  return names;
}

// Returns the old name.
std::string MidiDispatcher::rename(int slot, std::string name) {
  const std::scoped_lock lock(names_mutex_);
  return std::exchange(names_[slot], std::move(name));
}

}  // namespace animac
