#include "ui/panel/piece_pane.hpp"

#include <fmt/format.h>

namespace animac {
namespace {

constexpr float piece_indent = 76;

// In the order of TransitionKind after the first, of PieceStart, and of PieceEnd.
constexpr auto transition_labels =
    std::to_array<std::string_view>({"Cut", "Cross", "Zoom", "Draw", "Morph"});
constexpr auto start_labels =
    std::to_array<std::string_view>({"At once", "On the bar", "By fader"});
constexpr auto end_labels = std::to_array<std::string_view>({"Stay", "Go on"});

std::string field_text(std::optional<double> number) {
  return number ? fmt::format("{:.9g}", *number) : "";
}

// The first word of each key is its default, and is left out of the file.
template <class Words>
void set_piece_word(LivePanelModel& model, std::size_t piece, const char* key, const Words& words,
                    std::size_t word) {
  model.defer([&model, piece, key, &words, word] {
    model.session.set.document().set_word(piece, key,
                                          word == 0 ? std::nullopt : std::optional(words.at(word)));
  });
}

// A button that shows a file's name. Returns whether it was pressed.
bool file_button(LivePanelModel& model, const char* label, const std::optional<std::string>& file,
                 float width) {
  const bool is_pressed = button(model, fmt::format("##Piece {}", label), {.width = width});
  const ScreenBox box = item_box();
  const std::string name = file ? std::filesystem::path(*file).filename().string() : "Choose…";
  write_within({box.low.x + px(9), box.middle().y}, width - px(18), name,
               file ? palette::text : palette::faint);
  if (file) tooltip(*file);
  return is_pressed;
}

void unit_label(const char* unit) {
  ImGui::SameLine();
  write(unit, palette::faint);
}

void piece_section(const char* title) {
  ImGui::Dummy({0, px(2)});
  heading(title);
}

}  // namespace

void PiecePane::draw_arrival(LivePanelModel& model, std::size_t piece) {
  constexpr double usual_fade_s = 2;
  ShowDocument& show = model.session.set.document();
  const ShowFile::Entry& entry = show.pieces()[piece];
  const Transition now = entry.transition;
  const bool is_cut = now.fade_s == 0 && entry.start != PieceStart::fader;
  piece_section("Arrives");
  if (const auto pressed =
          word_buttons(model, "Transition", transition_labels,
                       is_cut ? 0 : static_cast<std::size_t>(now.kind) + 1,
                       {"All at once", "One fades out as the other fades in",
                        "One shrinks away, and the other grows", "It is drawn on, line by line",
                        "One drawing turns into the other"})) {
    const Transition chosen = *pressed == 0
                                  ? Transition{}
                                  : Transition{static_cast<TransitionKind>(*pressed - 1),
                                               now.fade_s > 0 ? now.fade_s : usual_fade_s};
    model.defer([&show, piece, chosen] { show.set_transition(piece, chosen); });
  }
  field_label("Fade", piece_indent);
  ImGui::SetNextItemWidth(px(96));
  if (const auto typed =
          fade_.draw(model, "Piece fade", now.fade_s > 0 ? field_text(now.fade_s) : "", "0")) {
    model.defer([&show, piece, kind = now.kind, text = *typed] {
      show.set_transition(piece, {kind, typed_number(text, "the fade", 0, max_fade_s).value_or(0)});
    });
  }
  unit_label("seconds");
  field_label("Start", piece_indent);
  if (const auto pressed =
          word_buttons(model, "Start", start_labels, static_cast<std::size_t>(entry.start),
                       {"As soon as you go to it", "It waits for the first beat of a bar",
                        "You bring it in by hand, with the fader"}))
    set_piece_word(model, piece, "start", piece_start_words, *pressed);
}

void PiecePane::draw_backing(LivePanelModel& model, FileDialogs& files, std::size_t piece) {
  struct Backing {
    const char* label;
    const char* noun;
    const char* key;
    const std::optional<std::string>& file;
    FileUse use;
  };
  ShowDocument& show = model.session.set.document();
  const ShowFile::Entry& entry = show.pieces()[piece];
  piece_section("Plays with");
  for (const Backing& each :
       {Backing{"Song", "song", "sound", entry.sound, FileUse::sound},
        Backing{"Tape", "tape", "tape", entry.tape, FileUse::sound},
        Backing{"MIDI file", "MIDI file", "midi_file", entry.midi_file, FileUse::midi}}) {
    field_label(each.label, piece_indent);
    if (file_button(model, each.noun, each.file, ImGui::GetContentRegionAvail().x - px(30)))
      files.choose_for_piece(model, fmt::format("Choose a {} for {}", each.noun, entry.name),
                             each.use);
    ImGui::SameLine(0, px(2));
    if (icon_button(model, fmt::format("No {}", each.noun), Icon::remove,
                    {0, each.file.has_value(), px(28)}))
      model.defer([&show, piece, key = each.key] { show.set_file(piece, key, std::nullopt); });
  }
  field_label("Tempo", piece_indent);
  ImGui::SetNextItemWidth(px(96));
  if (const auto typed =
          tempo_.draw(model, "Piece tempo", field_text(entry.tempo_bpm), "its own")) {
    const Range limits = model.program().rig.params().spec(param_id("tempo.bpm")).limits;
    model.defer([&show, piece, limits, text = *typed] {
      show.set_number(piece, "tempo", typed_number(text, "the tempo", limits.min, limits.max));
    });
  }
  unit_label("beats a minute");
}

void PiecePane::draw_ending(LivePanelModel& model, std::size_t piece) {
  ShowDocument& show = model.session.set.document();
  const ShowFile::Entry& entry = show.pieces()[piece];
  piece_section("Ends");
  field_label("Length", piece_indent);
  ImGui::SetNextItemWidth(px(96));
  const char* own = entry.has_files() ? "its own" : "no end";
  if (const auto typed = length_.draw(model, "Piece length", field_text(entry.length_s), own)) {
    model.defer([&show, piece, text = *typed] {
      show.set_number(piece, "length", typed_number(text, "the length", 0.01, max_piece_s));
    });
  }
  unit_label("seconds, or 3:30");
  field_label("Then", piece_indent);
  if (const auto pressed =
          word_buttons(model, "Then", end_labels, static_cast<std::size_t>(entry.then),
                       {"It plays until you go to another", "The next piece starts by itself"}))
    set_piece_word(model, piece, "then", piece_end_words, *pressed);
  if (entry.then == PieceEnd::next && !entry.length_s && !entry.has_files())
    write_wrapped("To go on, it needs a length or a song.", palette::amber);
  else if (entry.then == PieceEnd::next && piece + 1 == show.pieces().size())
    write_wrapped("After this, the set starts again.", palette::amber);
}

void PiecePane::draw(LivePanelModel& model, FileDialogs& files, SetupPane& setup) {
  const LiveSet& set = model.session.set;
  const std::optional<std::size_t> piece = set.selected();
  if (!piece || set.document().has_autosave())
    return write_wrapped("Here you choose how a piece arrives, its song, and what follows it.");
  const ShowFile::Entry& entry = set.document().pieces()[*piece];
  write(elided(fmt::format("{}  {}", *piece + 1, entry.name), ImGui::GetContentRegionAvail().x),
        palette::amber);
  field_label("Figure", piece_indent);
  if (file_button(model, "figure", entry.rig, ImGui::GetContentRegionAvail().x))
    files.choose_for_piece(model, "Choose another figure for " + entry.name, FileUse::figure);
  draw_arrival(model, *piece);
  draw_backing(model, files, *piece);
  draw_ending(model, *piece);
  if (!entry.sound && !entry.tape) return;
  piece_section("Loudspeakers");
  const bool is_heard = model.app.plan().monitor || model.host().setup().routing.carries_sound();
  ImGui::AlignTextToFramePadding();
  write(is_heard ? "Songs are heard." : "Songs are not heard yet.", palette::faint);
  setup.draw_listen_button(model);
}

}  // namespace animac
