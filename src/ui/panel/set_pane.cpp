#include "ui/panel/set_pane.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "app/files/shipped_files.hpp"
#include "core/base/clock_text.hpp"
#include "core/base/message_format.hpp"
#include "ui/panel/form_widgets.hpp"

namespace animac {
namespace {

std::string file_name_of(const std::string& path) {
  return std::filesystem::path(path).filename().string();
}

std::string piece_summary(const ShowFile::Entry& piece) {
  const std::string_view kind =
      transition_words.at(static_cast<std::size_t>(piece.transition.kind));
  std::vector<std::string> parts{piece.start == PieceStart::fader ? fmt::format("{} by fader", kind)
                                 : piece.transition.fade_s > 0
                                     ? fmt::format("{} {:g} s", kind, piece.transition.fade_s)
                                     : "cut"};
  if (piece.start == PieceStart::bar) parts.back() += " on the bar";
  if (piece.length_s)
    parts.push_back(*piece.length_s < 60 ? fmt::format("lasts {:g} s", *piece.length_s)
                                         : "lasts " + minutes_text(*piece.length_s));
  if (piece.then == PieceEnd::next) parts.emplace_back("goes on");
  if (piece.tempo_bpm) parts.push_back(fmt::format("{:g} bpm", *piece.tempo_bpm));
  for (const std::optional<std::string>& file : {piece.sound, piece.tape, piece.midi_file}) {
    if (file) parts.push_back(file_name_of(*file));
  }
  return fmt::format("{}", fmt::join(parts, " · "));
}

// A rig with no file for the set to name is saved first.
void add_playing_rig(LivePanelModel& model, FileDialogs& files) {
  const auto add = [&model] {
    LiveSet& set = model.session.set;
    if (!set.playing()) set.add_playing();
  };
  const RigDocument& rig = model.document();
  const bool is_on_disk = rig.has_own_file() || (!rig.is_new() && is_shipped(disk(), rig.file()));
  is_on_disk ? model.defer(add) : files.save_as(model, add);
}

void draw_adding(LivePanelModel& model, FileDialogs& files) {
  const float width = std::floor((ImGui::GetContentRegionAvail().x - px(8)) / 3);
  const bool is_in_set = model.session.set.playing() && !model.document().is_new();
  if (button(model, "Add playing", {is_in_set ? 0 : palette::green, !is_in_set, width}))
    add_playing_rig(model, files);
  tooltip("Adds the rig that is playing now");
  ImGui::SameLine(0, px(4));
  if (button(model, "Add…", {.width = width})) files.open(model, Session::Target::set);
  tooltip("Adds a shipped rig or a file. Or drop files on this page.");
  ImGui::SameLine(0, px(4));
  if (button(model, "Add title…", {.width = width})) files.title.open(Session::Target::set);
}

void draw_list_tools(LivePanelModel& model) {
  LiveSet& set = model.session.set;
  ShowDocument& show = set.document();
  const std::size_t count = show.pieces().size();
  const std::size_t piece = set.selected().value_or(0);
  if (icon_button(model, "Move earlier", Icon::up, {.enabled = piece > 0}))
    model.defer([&show, piece] { show.move(piece, piece - 1); });
  ImGui::SameLine(0, px(4));
  if (icon_button(model, "Move later", Icon::down, {.enabled = piece + 1 < count}))
    model.defer([&show, piece] { show.move(piece, piece + 1); });
  ImGui::SameLine(0, px(4));
  if (button(model, "Duplicate", {.enabled = count > 0})) {
    model.defer([&set, piece] {
      set.document().duplicate(piece);
      set.select(piece + 1);
    });
  }
  record_place(model, "Duplicate piece");
  ImGui::SameLine(0, px(4));
  if (button(model, "Remove", {.enabled = count > 0}))
    model.defer([&show, piece] { show.remove(piece); });
  record_place(model, "Remove piece");
  tooltip("Takes it out of the set. Its files stay.");

  undo_buttons(model, " set", show.can_undo(), show.can_redo(), [&](bool again) {
    model.defer([&show, again] { again ? show.redo() : show.undo(); });
  });
}

void draw_set_autosave(LivePanelModel& model) {
  ShowDocument& show = model.session.set.document();
  write_wrapped(show.is_untitled() ? "There is a set from before that was never saved."
                                   : "This set has changes from before that were never saved.",
                palette::amber);
  if (button(model, "Restore the set", {palette::amber}))
    model.defer([&show] { show.restore_autosave(); });
  ImGui::SameLine();
  if (button(model, "Discard that work")) model.defer([&show] { show.discard_autosave(); });
}

void gather_set_files(LivePanelModel& model) {
  if (!model.session.set.unsaved_pieces(model.document()).empty())
    throw Error("the copies would lack a rig's unsaved changes", "save the set first");
  model.session.gather_files();
}

void offer_reordering(LivePanelModel& model, std::size_t piece) {
  LiveSet& set = model.session.set;
  if (const auto dropped = drag_and_drop("piece", piece, set.document().pieces()[piece].name)) {
    model.defer([&set, piece, from = *dropped] {
      set.document().move(from, piece);
      set.select(piece);
    });
  }
}

}  // namespace

void SetPane::check_files(LivePanelModel& model) {
  const ShowDocument& show = model.session.set.document();
  if (checked_text_ == show.text() && ImGui::GetTime() < checked_at_s_ + 2) return;
  checked_text_ = show.text();
  checked_at_s_ = ImGui::GetTime();
  model.defer([this, &show] {
    missing_ = show.missing_files();
    outside_files_ = show.has_own_file() ? show.outside_files().size() : 0;
  });
}

void SetPane::draw_row(LivePanelModel& model, std::size_t piece, bool is_unsaved) {
  LiveSet& set = model.session.set;
  const ShowFile::Entry& entry = set.document().pieces()[piece];
  const bool is_playing = set.playing() == piece;
  const bool is_selected = set.selected() == piece;
  const float height = px(38);
  ImGui::PushID(static_cast<int>(set.document().ids()[piece]));
  const float width = std::max(ImGui::GetContentRegionAvail().x - px(40), 1.0F);
  if (ImGui::InvisibleButton("piece", {width, height})) set.select(piece);
  const ScreenBox box = record_place(model, fmt::format("Piece {}", piece + 1));
  if (is_selected && std::exchange(shown_, piece) != piece && !ImGui::IsItemHovered())
    ImGui::SetScrollHereY();
  if (is_selected || ImGui::IsItemHovered())
    ImGui::GetWindowDrawList()->AddRectFilled(
        box.low, box.high, is_selected ? palette::with_alpha(palette::amber, 36) : palette::raised,
        px(4));
  offer_reordering(model, piece);

  const auto missing = missing_.find(set.document().ids()[piece]);
  const bool is_whole = missing == missing_.end();
  const std::string summary = !is_whole    ? file_name_of(missing->second) + " is missing"
                              : is_unsaved ? "unsaved changes · " + piece_summary(entry)
                                           : piece_summary(entry);
  const float left = box.low.x + px(34);
  const float room = box.high.x - left - px(4);
  write_at({left - px(10), box.low.y + px(11)}, std::to_string(piece + 1), palette::faint, 1);
  write_within({left, box.low.y + px(11)}, room, entry.name,
               is_playing    ? palette::green
               : is_selected ? palette::amber
                             : palette::text);
  write_within({left, box.high.y - px(10)}, room, summary, is_whole ? palette::faint : palette::red,
               small_font());

  ImGui::SameLine();
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, (height - ImGui::GetFontSize()) / 2});
  if (icon_button(model, fmt::format("Play piece {}", piece + 1), Icon::play,
                  {is_playing ? palette::green : 0})) {
    model.defer([&set, piece] {
      set.select(piece);
      set.go_to(piece);
    });
  }
  ImGui::PopStyleVar();
  ImGui::PopID();
}

void SetPane::draw_list(LivePanelModel& model) {
  const std::size_t count = model.session.set.document().pieces().size();
  if (count == 0) {
    write_wrapped("The set is empty. Add the rig that is playing, a file or a title.");
    write_wrapped("You can also drop drawings, models, videos and songs on this page.");
  }
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(3)});
  const std::set<std::size_t> unsaved = model.session.set.unsaved_pieces(model.document());
  for (std::size_t piece = 0; piece < count; ++piece)
    draw_row(model, piece, unsaved.contains(piece));
  ImGui::PopStyleVar();
}

void SetPane::draw_saving(LivePanelModel& model, FileDialogs& files) const {
  const ShowDocument& show = model.session.set.document();
  if (outside_files_ > 0) {
    ImGui::AlignTextToFramePadding();
    write(fmt::format("{} outside the set's folder", counted(outside_files_, "file")),
          palette::faint);
    align_right(px(112));
    if (button(model, "Copy them in", {0, !model.session.jobs.is_busy(), px(112)}))
      model.defer([&model] { gather_set_files(model); });
    tooltip("With their artwork, so that the folder can go to another computer");
  }
  const bool has_pieces = !show.pieces().empty();
  const float width = std::floor((ImGui::GetContentRegionAvail().x - px(8)) / 3);
  if (button(model, "New set", {0, has_pieces, width}))
    model.defer([&model] { model.session.set.start_new(); });
  ImGui::SameLine(0, px(4));
  if (button(model, "Save set", {model.is_set_unsaved() ? palette::green : 0, has_pieces, width}))
    files.save_set(model);
  tooltip("With the changes to its pieces' rigs");
  ImGui::SameLine(0, px(4));
  if (button(model, "Save set as…", {0, has_pieces, width})) files.save_set_as(model);
}

void SetPane::draw(LivePanelModel& model, FileDialogs& files) {
  const ShowDocument& show = model.session.set.document();
  check_files(model);
  write(elided(show.is_untitled() ? "New set" : show.file().filename().string(), px(280)));
  if (model.is_set_unsaved()) {
    ImGui::SameLine();
    write("unsaved", palette::amber);
  }
  if (show.has_autosave()) return draw_set_autosave(model);
  draw_adding(model, files);
  draw_list_tools(model);
  ImGui::Spacing();
  const float below = ImGui::GetFrameHeightWithSpacing() * (outside_files_ > 0 ? 2.0F : 1.0F);
  if (ImGui::BeginChild("pieces", {0, -below})) draw_list(model);
  ImGui::EndChild();
  draw_saving(model, files);
}

}  // namespace animac
