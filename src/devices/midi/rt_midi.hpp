#pragma once

#include <RtMidi.h>

#include "devices/midi/backend.hpp"

namespace animac {

// An RtMidi backend, or null if that API does not work here.
std::unique_ptr<MidiBackend> open_rt_midi(RtMidi::Api api, const std::string& client,
                                          MidiBackend::ReceiveCallback receive);

}  // namespace animac
