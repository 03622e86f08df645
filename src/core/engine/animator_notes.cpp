// The animator's notes, which unlike its values go on changing until the frame ends.

#include <utility>

#include "core/engine/animator.hpp"
#include "core/voice/note_player.hpp"

namespace animac {
namespace {

// The first echo that is on repeats the notes.
NoteEcho::Settings note_echo_of(const Rig& rig, const Values& values) noexcept {
  for (std::size_t i = 0; i < rig.effects().size(); ++i) {
    const auto ids = rig.params().ids<spec::effect_rows>(i);
    if (rig.effects()[i].kind == EffectKind::echo && values[ids["effect.*.amount"]] > 0) {
      return {values[ids["effect.*.amount"]], values[ids["effect.*.count"]],
              values[ids["effect.*.delay"]], values[ids["effect.*.decay"]]};
    }
  }
  return {};
}

}  // namespace

bool Animator::press_keys(const Action& action) noexcept {
  Keyboard& keyboard = notes_->keyboard();
  if (const auto* message = std::get_if<MidiMessage>(&action)) {
    keyboard.receive(*message);
  } else if (const auto* note = std::get_if<PlayNote>(&action)) {
    keyboard.play(note->key, note->velocity);
  } else if (const auto* off = std::get_if<NotesOff>(&action)) {
    const bool is_one = off->port >= 0 && off->port < max_midi_ports;
    keyboard.let_go(is_one ? off->port : Keyboard::every_port);
  } else {
    return false;
  }
  return true;
}

void Animator::play_note(const Action& action, double offset_s) noexcept ANIMAC_NONBLOCKING {
  if (press_keys(action) && is_frame_open_) notes_->update(offset_s);
}

NoteSignals Animator::note_signals() const noexcept {
  const VoiceReading latest = notes_->voices().latest();
  return {latest.envelope, latest.velocity, (latest.key - 60) / 12};
}

// Only a tape can time a note within a frame. Whatever else sets a slot holds it from the start.
void Animator::start_notes() noexcept {
  NoteSlots slots = read_slots(rig_.params(), frame_.values);
  for (std::size_t i = 0; i < max_notes; ++i) {
    if (!tape_ || !tape_->mixer().taped_slots()[i]) slots[i] = {slots[i].key, slots[i].velocity};
  }
  notes_->start_frame(frame_.values, slots, tape_ ? tape_->mixer().open_slots() : ~SlotSet(),
                      note_echo_of(rig_, frame_.values),
                      to_seconds(to_flicks(frame_.end_s) - to_flicks(frame_.start_s)));
  frame_.has_voice = is_frame_open_ = notes_->is_on();
  frame_.note_count = 0;
  if (!frame_.has_voice) return;
  write_slots();
  const VoiceBank& voices = notes_->voices();
  for (std::size_t voice = 0; voice < max_voices && frame_.note_count < max_notes; ++voice) {
    const VoiceReading reading = voices.read(voice, 0);
    if (voices.is_idle(voice) || reading.is_stolen) continue;
    frame_.notes[frame_.note_count++] = {static_cast<float>(reading.key), reading.velocity,
                                         reading.envelope, reading.is_held};
  }
}

void Animator::write_slots() noexcept {
  if (frame_.values[param_id("voice.notes")] == 0) return;
  for (std::size_t i = 0; i < max_notes; ++i)
    notes_->slots()[i].write(frame_.values, first_of_slot(rig_.params(), i));
}

void Animator::close_frame() noexcept ANIMAC_NONBLOCKING {
  if (!std::exchange(is_frame_open_, false)) return;
  notes_->end_frame();
  write_slots();
  if (!tape_) return;
  tape_->mixer().accept_notes(frame_.values, notes_->writer().used(),
                              notes_->writer().has_started());
  tape_->record();
}

}  // namespace animac
