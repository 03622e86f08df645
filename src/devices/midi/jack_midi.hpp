#pragma once

#include "devices/midi/backend.hpp"

namespace animac {

// The JACK backend, as one client, or null if no server runs. It avoids RtMidi, which gives each
// port its own client, so that animac:in and animac:out could not both have their names, and which
// cannot detect a broken connection or a dead server.
std::unique_ptr<MidiBackend> open_jack_midi(const std::string& client,
                                            MidiBackend::ReceiveCallback receive);

}  // namespace animac
