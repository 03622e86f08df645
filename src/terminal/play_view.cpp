#include "terminal/play_view.hpp"

#include <fmt/core.h>

#include <thread>

#include "show/virtual_scope.hpp"

namespace animac {
namespace {

using Dial = Hands::Dial;

constexpr std::chrono::milliseconds picture_period{33};
constexpr int panel_width = 34;
constexpr int name_width = 13;
constexpr float fine_notch = 0.2F;

struct DialKeys {
  Dial dial;
  int less, more;
};

constexpr auto dial_keys = std::to_array<DialKeys>({
    {Dial::theta, key::left, key::right},
    {Dial::phi, key::up, key::down},  // phi counts down from the vertical
    {Dial::r, '-', '+'},
    {Dial::r, '_', '='},
    {Dial::yaw, 'a', 'd'},
    {Dial::pitch, 'w', 's'},
    {Dial::zoom, 'z', 'x'},
    {Dial::refresh, ',', '.'},
});

struct Hint {
  std::string_view keys, effect;
};

constexpr auto all_keys = std::to_array<Hint>({
    {"tab ] [", "choose a bone"},
    {"left right", "its theta"},
    {"up down", "its phi"},
    {"- +", "its R"},
    {"0", "let go of it"},
    {"a d", "camera yaw"},
    {"w s", "camera pitch"},
    {"z x", "zoom"},
    {", .", "refresh"},
    {"r", "let go of everything"},
    {"f", "fine steps"},
    {"v", "hide the values"},
    {"?", "hide these keys"},
    {"q", "fade out and quit"},
});

// The most needed come first, since a narrow terminal loses the last.
constexpr auto main_keys = std::to_array<Hint>({
    {"q", "quit"},
    {"?", "keys"},
    {"tab", "bone"},
    {"arrows", "theta, phi"},
    {"- +", "R"},
    {"wasd", "camera"},
    {"r", "reset"},
    {"z x", "zoom"},
    {", .", "refresh"},
});

}  // namespace

PlayView::PlayView(Terminal& terminal, Performance& performance)
    : terminal_(terminal),
      performance_(performance),
      hands_(performance.rig()),
      scope_(virtual_scope(performance.setup())) {}

void PlayView::run() {
  while (performance_.playback().playing()) {
    const auto next = std::chrono::steady_clock::now() + picture_period;
    while (const std::optional<int> pressed = terminal_.read_key()) press(*pressed);
    scope_.feed(performance_.playback().take_samples());
    draw();
    std::this_thread::sleep_until(next);
  }
}

void PlayView::press(int pressed) {
  if (pressed >= 'A' && pressed <= 'Z') pressed += 'a' - 'A';  // Caps Lock is no reason to fail
  const float notch = fine_ ? fine_notch : 1;
  for (const auto& [dial, less, more] : dial_keys) {
    if (pressed == less) send(hands_.turn(dial, -notch));
    if (pressed == more) send(hands_.turn(dial, notch));
  }
  // clang-format off
  switch (pressed) {
    case key::tab: case ']':      hands_.choose(1); break;
    case key::back_tab: case '[': hands_.choose(-1); break;
    case '0':                     send(hands_.release_bone()); break;
    case 'r':                     send(hands_.release_all()); break;
    case 'f':                     fine_ = !fine_; break;
    case 'v':                     showing_values_ = !showing_values_; break;
    case '?': case 'h':           showing_keys_ = !showing_keys_; break;
    case key::escape:             showing_keys_ = false; break;
    case 'q':                     performance_.playback().request_stop(); break;
    default: break;
  }
  // clang-format on
}

void PlayView::send(const std::vector<Action>& actions) {
  for (const Action& action : actions) performance_.send(action);
}

void PlayView::draw() {
  const Values& values = performance_.watch().values;
  const int columns = terminal_.columns();
  int row = terminal_.rows();
  terminal_.wipe();
  if (row >= 12) draw_hints(--row);
  draw_status(--row);

  const bool panel_fits = columns >= 2 * panel_width && row >= 10;
  const bool has_panel = showing_keys_ || (showing_values_ && panel_fits);
  if (showing_values_ && !has_panel && row >= 8 && !performance_.rig().bones().empty()) {
    draw_bone(--row, 0, hands_.bone(), values);
  }

  // The picture and the panel stand side by side, in the middle.
  const int beside = has_panel ? panel_width + 2 : 0;
  const int picture_width = std::clamp(columns - beside, 0, 2 * std::max(row, 0));
  const int left = std::max(0, (columns - beside - picture_width) / 2);
  if (row > 0) scope_.draw(terminal_, {0, left, row, picture_width});
  const Box panel{0, left + picture_width + 2, row, panel_width};
  if (showing_keys_) {
    draw_keys(panel);
  } else if (has_panel) {
    draw_values(panel, values);
  }
  terminal_.show();
}

void PlayView::draw_values(const Box& box, const Values& values) {
  const auto bones = static_cast<int>(performance_.rig().bones().size());
  const int shown = std::min(bones, box.height - 5);
  const int first = std::clamp(static_cast<int>(hands_.bone()) - shown / 2, 0, bones - shown);
  int row = box.row + (box.height - shown - 4) / 2;

  const std::string title = fmt::format("bone {}/{}", bones > 0 ? hands_.bone() + 1 : 0, bones);
  terminal_.write(row++, box.column,
                  fmt::format(" {:13}{:>6}{:>7}{:>6}", title, "theta", "phi", "R"), Ink::faint);
  for (int bone = first; bone < first + shown; ++bone) draw_bone(row++, box.column, bone, values);

  terminal_.write(++row, box.column,
                  fmt::format(" {:>7}{:>12}{:>7}{:>6}", "refresh", "yaw", "pitch", "zoom"),
                  Ink::faint);
  terminal_.write(++row, box.column,
                  fmt::format(" {:4.3g} Hz{:12.1f}{:7.1f}{:6.2f}",
                              values[param_id("clock.refresh")], values[param_id("camera.yaw")],
                              values[param_id("camera.pitch")], values[param_id("camera.zoom")]),
                  Ink::plain, box.width);
}

void PlayView::draw_bone(int row, int column, std::size_t bone, const Values& values) {
  const bool chosen = bone == hands_.bone();
  const Ink ink = chosen ? Ink::chosen : Ink::plain;
  terminal_.write(
      row, column,
      fmt::format("{}{:13}{:6.1f}{:7.1f}{:6.3f} ", chosen ? '>' : ' ', "",
                  values[param_id("bone.*.theta", bone)], values[param_id("bone.*.phi", bone)],
                  values[param_id("bone.*.r", bone)]),
      ink, panel_width);
  terminal_.write(row, column + 1, performance_.rig().bones()[bone].name, ink, name_width);
}

void PlayView::draw_keys(const Box& box) {
  int row = box.row + std::max(0, (box.height - static_cast<int>(all_keys.size())) / 2);
  for (const Hint& hint : all_keys) {
    if (row >= box.row + box.height) return;
    terminal_.write(row, box.column, hint.keys, Ink::accent);
    terminal_.write(row++, box.column + 12, hint.effect);
  }
}

void PlayView::draw_status(int row) {
  const Outlet& outlet = performance_.playback().outlet();
  const PlaybackStatus status = performance_.playback().status();
  const MidiInput& midi = performance_.midi();
  int column = 0;
  const auto add = [&](std::string_view text, Ink ink = Ink::plain, int width = 40) {
    column = terminal_.write(row, column, text, ink, width) + 2;
  };
  const auto seconds = static_cast<std::int64_t>(status.played_s);

  add(outlet.card ? outlet.card->name : "virtual scope", Ink::accent, terminal_.columns() / 4);
  add(fmt::format("load {:.0f}%", 100 * status.load), status.load > 0.8 ? Ink::alarm : Ink::plain);
  add(fmt::format("dropouts {}", status.dropouts), status.dropouts > 0 ? Ink::alarm : Ink::plain);
  add(midi.names().empty() ? "no MIDI" : fmt::format("MIDI {}", midi.received()));
  if (midi.dropped() > 0) add(fmt::format("{} dropped", midi.dropped()), Ink::alarm);
  if (fine_) add("fine", Ink::chosen);
  add(fmt::format("{}:{:02}", seconds / 60, seconds % 60), Ink::faint);
  add(fmt::format("{:g} kHz", outlet.rate_hz / 1000.0), Ink::faint);
  add(to_string(performance_.setup().routing), Ink::faint);
}

void PlayView::draw_hints(int row) {
  int column = 0;
  for (const Hint& hint : main_keys) {
    if (column + std::ssize(hint.keys) + 1 + std::ssize(hint.effect) > terminal_.columns()) return;
    column = terminal_.write(row, column, hint.keys, Ink::accent) + 1;
    column = terminal_.write(row, column, hint.effect, Ink::faint) + 2;
  }
}

}  // namespace animac
