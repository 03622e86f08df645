#include "ui/panel/setup_pane.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "devices/device_names.hpp"
#include "ui/panel/widgets.hpp"
#include "app/playback/saved_setup.hpp"
#include "load/program/shipped_files.hpp"

namespace animac {
namespace {

void field_label(const char* text) {
  ImGui::AlignTextToFramePadding();
  write(text, ink::faint);
  ImGui::SameLine(px(104));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

// The first choice stands for none. Says whether one was made.
bool pick_name(Board& board, const char* name, const char* none, std::vector<std::string> choices,
               std::optional<std::string>& value) {
  field_label(name);
  choices.insert(choices.begin(), none);
  const std::optional<std::size_t> chosen = picker(board, name, value.value_or(none), choices);
  if (chosen) value = *chosen == 0 ? std::nullopt : std::optional(choices[*chosen]);
  return chosen.has_value();
}

void pick_number(Board& board, const char* name, const char* none,
                 std::initializer_list<int> numbers, std::optional<int>& value) {
  std::vector<std::string> choices;
  for (const int number : numbers) choices.push_back(std::to_string(number));
  std::optional<std::string> text = value ? std::optional(std::to_string(*value)) : std::nullopt;
  if (pick_name(board, name, none, choices, text))
    value = text ? std::optional(std::stoi(*text)) : std::nullopt;
}

}  // namespace

void SetupPane::look_around(Board& board) {
  opening_ = board.evening.openings();
  const PlayPlan& plan = board.evening.plan();
  const Outlet& outlet = board.performance().playback().outlet();
  choice_ = {outlet.card ? std::optional(stable_name(outlet.card->full_name())) : std::nullopt,
             plan.rate_hz,
             plan.buffer_frames > 0 ? std::optional(plan.buffer_frames) : std::nullopt,
             {},
             plan.scope};
  channels_ = plan.routing ? to_string(*plan.routing) : "";
  monitor_ = plan.monitor;
  midi_ = plan.midi;
  scopes_ = shipped_scopes();
  ports_.clear();
  board.attempt([this] {
    for (const MidiPort& port : midi_ports()) ports_.push_back(stable_name(port.name));
    cards_ = SoundSystem().cards();
  });
}

void SetupPane::draw_card(Board& board) {
  heading("Output");
  std::vector<std::string> names;
  names.reserve(cards_.size());
  for (const SoundCard& card : cards_) names.push_back(stable_name(card.full_name()));
  pick_name(board, "Device", "Virtual scope", names, choice_.device);
  pick_number(board, "Rate", "The card's highest", {44100, 48000, 88200, 96000, 176400, 192000},
              choice_.rate_hz);
  pick_number(board, "Buffer", "The driver's", {128, 256, 512, 1024, 2048, 4096},
              choice_.buffer_frames);

  field_label("Channels");
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - px(2));
  text_field(board, "Channels", channels_, "x,y,z");
  hint("What each output carries, in order, with - for silence,\nor by number, like x=9,y=10,z=11");
  ImGui::SameLine(0, px(2));
  if (ImGui::BeginCombo("##usual", "",
                        ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft)) {
    for (const char* usual : {"x,y,z", "x,y", "x,y,z,sync", "x,y,z,-,sound_left,sound_right",
                              "x=3,y=4,z=5", "x=9,y=10,z=11"}) {
      if (ImGui::Selectable(usual)) channels_ = usual;
    }
    ImGui::EndCombo();
  }
  pick_name(board, "Scope profile", "None", scopes_, choice_.scope);
  pick_name(board, "Loudspeakers", "None", names, monitor_);
  if (choice_.device)
    write_wrapped(
        "These signals are harsh. Unplug any loudspeakers from this card, and turn the scope's "
        "intensity down before you apply.",
        ink::amber);
}

void SetupPane::draw_midi(Board& board) {
  heading("MIDI ports");
  for (const std::string& port : ports_) {
    const auto fits = [&](const std::string& part) { return port_fits(part, port); };
    bool is_wanted = std::ranges::any_of(midi_, fits);
    if (check_box(board, port, is_wanted))
      is_wanted ? midi_.push_back(port) : void(std::erase_if(midi_, fits));
  }
  write_wrapped(ports_.empty() ? "None was found. A controller can be plugged in at any time."
                               : "With none ticked, every controller is heard.");
}

// The saved set-up must not fill in what was left open here.
void SetupPane::apply(Board& board) const {
  Evening::Wish wish = board.evening.wish();
  PlayRequest& play = wish.play;
  wish.ignores_saved = true;
  play.device = choice_.device;
  play.buffer_frames = choice_.buffer_frames;
  play.signal.rate_hz = choice_.rate_hz;
  play.signal.scope = choice_.scope;
  play.signal.channels = trimmed(channels_).empty() ? std::nullopt : std::optional(channels_);
  play.monitor = monitor_;
  play.midi = midi_;
  board.evening.change(std::move(wish));
}

void SetupPane::draw(Board& board) {
  if (opening_ != board.evening.openings()) look_around(board);
  draw_card(board);
  ImGui::Spacing();
  draw_midi(board);
  ImGui::Spacing();

  const bool is_free = !board.frame().recording;
  if (button(board, "Apply", {ink::green, is_free})) board.later([this, &board] { apply(board); });
  hint("Fades out, and opens again like this");
  ImGui::SameLine();
  if (button(board, "Apply and keep", {.enabled = is_free})) {
    board.later([this, &board] {
      apply(board);
      SavedSetup saved = choice_;
      saved.channels = board.evening.wish().play.signal.channels;
      save_setup(saved);
      board.tell({"kept in " + saved_setup_path().string()});
    });
  }
  hint("And plays like this from now on");
  ImGui::SameLine();
  if (button(board, "Look again")) look_around(board);

  ImGui::Dummy({0, px(8)});
  heading("Calibration");
  write_wrapped(
      "Test patterns find the right levels and timing for your scope, step by step. The figure "
      "stops meanwhile.");
  if (button(board, "Calibrate…", {.enabled = is_free}))
    board.later([&board] { board.evening.calibrate(); });
}

}  // namespace animac
