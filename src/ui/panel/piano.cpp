#include "ui/panel/piano.hpp"

#include <SDL.h>
#include <fmt/format.h>

#include <utility>

#include "core/base/maths.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {
namespace {

constexpr int piano_bottom = 21;
constexpr int piano_top = 108;
constexpr ParamId voice_mode = param_id("voice.notes");

// By position, so that they lie as a piano's do on any layout. The first is a C.
constexpr std::array typed_keys{
    SDL_SCANCODE_A, SDL_SCANCODE_W,         SDL_SCANCODE_S,         SDL_SCANCODE_E, SDL_SCANCODE_D,
    SDL_SCANCODE_F, SDL_SCANCODE_T,         SDL_SCANCODE_G,         SDL_SCANCODE_Y, SDL_SCANCODE_H,
    SDL_SCANCODE_U, SDL_SCANCODE_J,         SDL_SCANCODE_K,         SDL_SCANCODE_O, SDL_SCANCODE_L,
    SDL_SCANCODE_P, SDL_SCANCODE_SEMICOLON, SDL_SCANCODE_APOSTROPHE};

const char* key_cap(SDL_Scancode code) { return SDL_GetKeyName(SDL_GetKeyFromScancode(code)); }

bool takes_notes(const PanelModel& model) { return model.frame().values[voice_mode] != 0; }

bool is_black(int key) { return std::string_view("wbwbwwbwbwbw")[key % 12] == 'b'; }

// How many white keys lie below it.
int whites_below(int key) {
  constexpr std::array in_octave{0, 1, 1, 2, 2, 3, 4, 4, 5, 5, 6, 6};
  return 7 * (key / 12) + in_octave[key % 12];
}

ScreenBox key_box(int key, const ScreenBox& board) {
  const int first = whites_below(piano_bottom);
  const float width = board.size().x / static_cast<float>(whites_below(piano_top) + 1 - first);
  const float left = board.low.x + width * static_cast<float>(whites_below(key) - first);
  if (!is_black(key))
    return {{std::round(left), board.low.y}, {std::round(left + width), board.high.y}};
  return {{std::round(left - 0.32F * width), board.low.y},
          {std::round(left + 0.32F * width), board.low.y + 0.58F * board.size().y}};
}

// A key is louder toward its front.
std::optional<PlayNote> note_at(ImVec2 point, const ScreenBox& board) {
  for (const bool black : {true, false}) {
    for (int key = piano_bottom; key <= piano_top; ++key) {
      const ScreenBox box = key_box(key, board);
      const ImVec2 from = point - box.low;
      if (is_black(key) == black && from.x >= 0 && from.x < box.size().x && from.y >= 0 &&
          from.y < box.size().y)
        return PlayNote{key, saturate(0.5F + 0.65F * from.y / box.size().y)};
    }
  }
  return std::nullopt;
}

}  // namespace

bool Piano::shows(const PanelModel& model) const noexcept {
  return (model.shows_voice || is_typing_) && model.page != PanelPage::set_up;
}

float Piano::height() { return ImGui::GetFrameHeightWithSpacing() + px(58 + 16); }

void Piano::hold(PanelModel& model, int holder, PlayNote note) {
  let_go(model, holder);
  if (!takes_notes(model)) {
    if (model.frame().tape.present) model.send(Arm{voice_mode});
    model.set(voice_mode, static_cast<double>(NoteMode::poly));
  }
  held_[holder] = note;
  model.send(note);
}

void Piano::let_go(PanelModel& model, int holder) {
  const auto found = held_.find(holder);
  if (found == held_.end()) return;
  const int key = found->second.key;
  held_.erase(found);
  if (std::ranges::none_of(held_, [&](const auto& other) { return other.second.key == key; }))
    model.send(PlayNote{key, 0});
}

void Piano::release_all(PanelModel& model) {
  has_pointer_ = false;
  while (!held_.empty()) let_go(model, held_.begin()->first);
}

void Piano::toggle_typing(PanelModel& model) {
  is_typing_ = !is_typing_;
  release_all(model);
}

void Piano::shift_octave(int octaves) noexcept {
  first_typed_key_ = std::clamp(first_typed_key_ + 12 * octaves, 24, 84);
}

// It takes the letters that play nothing too, since a slip onto R would reset the show.
bool Piano::press(PanelModel& model, const SDL_KeyboardEvent& event) {
  if (!is_typing_ || !shows(model)) return false;
  const SDL_Scancode code = event.keysym.scancode;
  const auto place = static_cast<int>(std::ranges::find(typed_keys, code) - typed_keys.begin());
  const bool is_note = place < std::ssize(typed_keys);
  if (event.repeat == 0) {
    if (is_note) hold(model, code, {first_typed_key_ + place, 1});
    if (code == SDL_SCANCODE_Z) shift_octave(-1);
    if (code == SDL_SCANCODE_X) shift_octave(1);
    const bool has_other_use =
        !model.learning().empty() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (code == SDL_SCANCODE_ESCAPE && !has_other_use) toggle_typing(model);
  }
  return is_note || (code >= SDL_SCANCODE_A && code <= SDL_SCANCODE_Z) ||
         (event.keysym.sym >= SDLK_a && event.keysym.sym <= SDLK_z);
}

void Piano::release(PanelModel& model, const SDL_KeyboardEvent& event) {
  let_go(model, event.keysym.scancode);
}

const char* Piano::hint(const PanelModel& model) const {
  if (takes_notes(model) && model.frame().tape.present && !model.notes_are_armed())
    return "To play in place of the tape's notes, arm them below.";
  if (is_typing_) return "Letters play notes. Esc gives you their shortcuts back.";
  if (!takes_notes(model)) return "Play a key, and the voice comes on.";
  return "Keys are louder toward their front.";
}

void Piano::draw_tools(PanelModel& model) {
  if (button(model, "Computer keys", {is_typing_ ? palette::amber : 0})) toggle_typing(model);
  tooltip(
      fmt::format("Play on the two rows of letters from {} (Ctrl-K).\n"
                  "Meanwhile no letter is a shortcut.",
                  key_cap(typed_keys.front())));
  ImGui::SameLine();
  for (const auto& [name, icon, code, octaves] :
       {std::tuple("down", Icon::down, SDL_SCANCODE_Z, -1), {"up", Icon::up, SDL_SCANCODE_X, 1}}) {
    if (icon_button(model, fmt::format("Octave {} ({})", name, key_cap(code)), icon,
                    {.enabled = is_typing_, .width = px(26)}))
      shift_octave(octaves);
    ImGui::SameLine(0, px(octaves < 0 ? 3 : 12));
  }
  if (button(model, "All notes off")) {
    release_all(model);
    model.send(NotesOff{});
  }
  tooltip("Lets go of every key and pedal, a MIDI keyboard's too");
  ImGui::SameLine(0, px(12));
  write(hint(model), is_typing_ ? palette::amber : palette::faint);
}

void Piano::follow_pointer(PanelModel& model, const ScreenBox& board) {
  has_pointer_ = ImGui::IsItemActivated() || (has_pointer_ && ImGui::IsItemActive());
  const std::optional<PlayNote> note =
      has_pointer_ ? note_at(ImGui::GetIO().MousePos, board) : std::nullopt;
  if (!note) return let_go(model, pointer);
  const auto old = held_.find(pointer);
  if (old != held_.end() && old->second.key == note->key) return;
  // The new key goes down before the old comes up, so that a slide is legato.
  constexpr int last_pointer = -2;
  if (old != held_.end()) {
    held_[last_pointer] = old->second;
    held_.erase(old);
  }
  hold(model, pointer, *note);
  let_go(model, last_pointer);
}

// Green as loud as it sounds, whoever plays it.
void Piano::draw_key(PanelModel& model, int key, const ScreenBox& board) const {
  const ScreenBox box = key_box(key, board);
  model.places.try_emplace(fmt::format("Key {}", key), box);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto fill = [&](ImU32 colour) {
    list.AddRectFilled(box.low, box.high - ImVec2(px(1), 0), colour);
  };
  fill(is_black(key) ? palette::well : IM_COL32(150, 160, 160, 255));
  for (const SoundingNote& note : model.frame().sounding()) {
    if (std::lround(note.key) != key) continue;
    const float light = (note.is_held ? 0.5F : 0) + 0.5F * saturate(note.envelope);
    fill(palette::with_alpha(palette::green, static_cast<unsigned>(255 * light)));
  }

  const ImU32 ink = is_black(key) ? palette::amber : palette::ground;
  const ImVec2 foot{box.middle().x, box.high.y - px(10)};
  if (const int place = key - first_typed_key_;
      is_typing_ && place >= 0 && place < std::ssize(typed_keys)) {
    write_at(foot, key_cap(typed_keys[place]), ink, 0.5F, small_font());
    if (!is_black(key))
      list.AddRectFilled({box.low.x, box.high.y - px(2)}, box.high, palette::amber);
  } else if (key % 12 == 0) {
    write_at(foot, fmt::format("C{}", key / 12 - 1), palette::hovered, 0.5F, small_font());
  }
}

void Piano::draw_keys(PanelModel& model) {
  // The voice forgets a key that goes down just before it comes on.
  if (const bool takes = takes_notes(model); !std::exchange(took_notes_, takes) && takes) {
    for (const auto& [holder, note] : held_) {
      const auto is_it = [key = note.key](const SoundingNote& each) {
        return std::lround(each.key) == key;
      };
      if (std::ranges::none_of(model.frame().sounding(), is_it)) model.send(note);
    }
  }
  ImGui::InvisibleButton("piano", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(58)});
  const ScreenBox board = record_place(model, "Piano");
  follow_pointer(model, board);
  for (const bool black : {false, true}) {
    for (int key = piano_bottom; key <= piano_top; ++key) {
      if (is_black(key) == black) draw_key(model, key, board);
    }
  }
}

}  // namespace animac
