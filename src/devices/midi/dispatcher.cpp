#include "devices/midi/dispatcher.hpp"

#include <utility>

namespace animac {
namespace {

// Says whether the hook ran to its end. One that throws must not take the controllers with it.
template <class Hook, class... Arguments>
bool tell(const Hook& hook, const Arguments&... arguments) {
  try {
    if (hook) hook(arguments...);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

bool MidiReception::wants(const MidiPort& port) {
  const std::scoped_lock lock(hooks_mutex_);
  try {
    return !closed_ && hooks_.wanted && hooks_.wanted(port);
  } catch (const std::exception&) {
    return false;
  }
}

void MidiReception::admit(int system, int slot, const std::string& name) {
  const std::scoped_lock lock(hooks_mutex_);
  if (closed_) return;
  tell(hooks_.arriving, slot, name);
  gates_[system][slot].open();
  rename(slot, name);
}

void MidiReception::dismiss(int system, int slot) {
  const std::scoped_lock lock(hooks_mutex_);
  if (closed_) return;
  gates_[system][slot].close();
  tell(hooks_.gone, rename(slot, ""));
}

void MidiReception::complain(const std::string& trouble) {
  const std::scoped_lock lock(hooks_mutex_);
  if (!closed_) tell(hooks_.complain, trouble);
}

void MidiReception::hear(int system, int slot, MidiBytes bytes) noexcept ANIMAC_NONBLOCKING {
  if (const auto pieces = read_full_frame(bytes); pieces && hooks_.hear) {
    gates_[system][slot].pass([&] {
      for (const MidiMessage& piece : *pieces) hooks_.hear(slot, piece);
    });
  }
  if (is_chatter(bytes)) return;
  gates_[system][slot].pass([&] {
    const std::optional<MidiMessage> message = read_midi(bytes);
    if (!message || (hooks_.hear && !hooks_.hear(slot, *message))) ++dropped_;
    ++received_;
  });
}

void MidiReception::close() noexcept {
  const std::scoped_lock lock(hooks_mutex_);
  closed_ = true;
  for (auto& gates : gates_) {
    for (Gate& gate : gates) gate.close();
  }
}

std::vector<std::string> MidiReception::names() const {
  const std::scoped_lock lock(names_mutex_);
  std::vector<std::string> names;
  for (int slot = 0; slot < MidiSlots::count; ++slot) {
    const bool repeats_own = slot < MidiSlots::own && !names.empty();
    if (!names_[slot].empty() && !repeats_own) names.push_back(names_[slot]);
  }
  return names;
}

// Gives back the old name.
std::string MidiReception::rename(int slot, std::string name) {
  const std::scoped_lock lock(names_mutex_);
  return std::exchange(names_[slot], std::move(name));
}

}  // namespace animac
