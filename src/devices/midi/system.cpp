#include "devices/midi/system.hpp"

#include "devices/midi/jack_midi.hpp"
#include "devices/midi/rt_midi.hpp"

namespace animac {

std::vector<MidiOpener> midi_openers() {
  // RtMidi's own choice gives up at the first that throws, so each is tried by name.
  std::vector<RtMidi::Api> apis;
  RtMidi::getCompiledApi(apis);
  std::vector<MidiOpener> openers;
  for (const RtMidi::Api api : apis) {
    if (api == RtMidi::RTMIDI_DUMMY || api == RtMidi::UNIX_JACK) continue;
    openers.emplace_back(std::bind_front(open_rt_midi, api));
  }
#ifdef ANIMAC_HAS_JACK
  openers.emplace_back(open_jack_midi);
#endif
  return openers;
}

}  // namespace animac
