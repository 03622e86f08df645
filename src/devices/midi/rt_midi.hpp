#pragma once

#include <RtMidi.h>

#include "devices/midi/backend.hpp"

namespace animac {

// One of RtMidi's systems, or null if it does not work here.
std::unique_ptr<MidiBackend> open_rt_midi(RtMidi::Api api, const std::string& client,
                                          MidiBackend::ReceiveCallback receive);

}  // namespace animac
