#include "app/session/export_choice.hpp"

#include <fmt/format.h>

#include <utility>

#include "tape/file/reel_files.hpp"

namespace animac {
namespace {

using Subject = ExportChoice::Subject;

PictureRequest picture_request_of(const ExportChoice& choice) {
  const ScreenLook& look = choice.look;
  PictureRequest picture{.size = ExportChoice::sizes.at(choice.size).pixels,
                         .graticule = look.graticule,
                         .afterglow = look.afterglow,
                         .bloom = look.bloom,
                         .intensity = look.intensity};
  if (look.phosphor_type != ScreenLook{}.phosphor_type)  // naming one would take away any colour
    picture.phosphor = phosphor_words.at(static_cast<std::size_t>(look.phosphor_type));
  return picture;
}

SignalRequest signal_request_of(const ExportChoice& choice, LiveApp& app) {
  const ExportChoice::Signal& chosen = ExportChoice::signals.at(choice.signal);
  SignalRequest signal{.rate_hz = chosen.rate_hz};
  if (choice.subject != Subject::set) signal.seconds = choice.seconds;
  if (chosen.channels != nullptr) signal.channels = chosen.channels;
  if (chosen.rate_hz != 0) return signal;
  signal.rate_hz = static_cast<int>(app.host()->setup().rate_hz);
  signal.channels = to_string(app.host()->setup().routing);
  signal.scope = app.plan().scope;
  return signal;
}

// No one is there to go on by hand, unless it is a MIDI file.
ProgramRequest set_request(const LiveSet& set, double piece_s, bool has_midi_file) {
  if (set.document().pieces().empty()) throw Error("the set is empty", "add a piece first");
  ProgramRequest request = set.request(0);
  if (has_midi_file) return request;
  ShowEditor running = set.document().editor();
  for (std::size_t piece = 0; piece < running.pieces().size(); ++piece) {
    if (!running.pieces()[piece].length_s && !running.pieces()[piece].has_files())
      running.set(piece, "length", fmt::format("{}", piece_s));
    running.set(piece, "then", toml_quoted(piece + 1 < running.pieces().size() ? "next" : "stay"));
  }
  request.show_draft = running.text();
  return request;
}

// As a set of that piece alone, so that it keeps its song, tempo and length.
ProgramRequest piece_request(LiveApp& app, const LiveSet& set) {
  const std::optional<std::size_t> piece = set.playing();
  if (!piece) return app.host()->programs().request();
  ProgramRequest request = set.request(*piece);
  ShowEditor alone = set.document().editor();
  for (std::size_t other = alone.pieces().size(); other-- > 0;) {
    if (other != *piece) alone.remove(other);
  }
  alone.set(0, "then", toml_quoted("stay"));
  request.show_draft = alone.text();
  request.entry = 0;
  request.entry_name.clear();
  return request;
}

}  // namespace

// A film is best with all the detail there is, and a WAV in a form that any card plays.
void ExportChoice::set_format(std::size_t index) {
  constexpr std::size_t small = 1, plain_stereo = 3;
  const bool was_film = is_film();
  format = index;
  if (is_film() != was_film) signal = is_film() ? 0 : plain_stereo;
  if (std::string_view(formats.at(format).ending) == ".gif") size = small;
}

std::filesystem::path suggested_export_path(const ExportChoice& choice, LiveApp& app,
                                            Session& session) {
  const ShowDocument& show = session.set.document();
  const std::string stem = choice.subject == Subject::take    ? session.last_take().stem().string()
                           : choice.subject == Subject::piece ? app.host()->programs().status().name
                           : show.is_untitled()               ? "set"
                                                              : show.file().stem().string();
  // A WAV of the signal must not look like another take.
  const std::string name = std::filesystem::path(stem).filename().string() +
                           (choice.is_film() ? "" : "-beam") +
                           ExportChoice::formats.at(choice.format).ending;
  return first_unused_path(session.set.folder() / name);
}

RenderRequest export_request(const ExportChoice& choice, const std::filesystem::path& path,
                             LiveApp& app, Session& session) {
  RenderRequest request{.output = path.string(), .signal = signal_request_of(choice, app)};
  choice.is_film() ? void(request.picture = picture_request_of(choice)) : void(request.bits = 24);
  ProgramRequest& program = request.tape.program;
  if (choice.subject == Subject::take) {
    const std::string take = session.last_take().string();
    if (take.empty()) throw Error("there is no take", "record one first");
    const std::vector<std::string>& playing = app.plan().tape.program.tape;
    if (!playing.empty() &&
        playing.front() == take) {  // perhaps on another rig, or to another song
      program = app.host()->programs().request();
      program.time_s = 0;
      program.entry_name.clear();
      request.backing = app.plan().backing;
    } else {
      program.tape = {take};
    }
  } else {
    program = choice.subject == Subject::set
                  ? set_request(session.set, choice.seconds.value_or(ExportChoice::usual_piece_s),
                                app.plan().backing.midi_file.has_value())
                  : piece_request(app, session.set);
    if (!program.rig.empty()) program.tape.clear();
    if (choice.subject == Subject::piece)
      program.settings.insert(program.settings.end(), choice.settings.begin(),
                              choice.settings.end());
    request.backing = app.plan().backing;
  }
  program.arm.clear();
  program.still = false;
  program.script_end_s = request.signal.end_s();
  return request;
}

}  // namespace animac
