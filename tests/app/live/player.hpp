#pragma once

#include <catch2/catch.hpp>

#include "app/files/load_program.hpp"
#include "core/engine/animator.hpp"
#include "support/process.hpp"

namespace animac::test {

inline const std::string one_bone = "[[bone]]\nname = 'arm'\nlength = 0.5\nphi = 30\nr = 0.1\n";

// A chain of bones b1, b2 and so on.
inline std::string bones(int count) {
  std::string text;
  for (int i = 1; i <= count; ++i)
    text += "[[bone]]\nlength = 0.05\nr = 0.01\nname = 'b" + std::to_string(i) + "'\n";
  return text;
}

inline Program program_from(const std::string& rig, const std::vector<std::string>& maps = {}) {
  const TempDir folder;
  ProgramRequest request{folder.write("rig.toml", rig)};
  for (const std::string& map : maps)
    request.maps.push_back(folder.write(std::to_string(request.maps.size()) + ".toml", map));
  return load_program(request).program;
}

inline MidiMessage message(int status, int first = 0, int second = 0, int port = 0) {
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  return {byte(status), byte(first), byte(second), byte(port)};
}

// A program, and an Animator to play it.
class Player {
 public:
  explicit Player(Program figure)
      : program(std::move(figure)), animator(program, {.notifications = &notifications}) {
    animator.advance();
  }
  explicit Player(const std::string& rig, const std::vector<std::string>& maps = {})
      : Player(program_from(rig, maps)) {}

  void send(const Action& action) { animator.receive(action, animator.frame().end_s); }
  void cc(int number, int position, int port = 0) { send(message(0xb0, number, position, port)); }
  void sweep(int number, int from, int to, int port = 0) {
    for (int at = from; at != to; at += to > from ? 1 : -1) cc(number, at, port);
    cc(number, to, port);
  }
  void tap(int note) {
    send(message(0x90, note, 100));
    send(message(0x80, note, 0));
  }

  double now(const std::string& path) const {
    return animator.frame().values[program.rig.params().match(path).at(0)];
  }
  double after(int frames, const std::string& path) {
    for (int i = 0; i < frames; ++i) animator.advance();
    return now(path);
  }
  double settled(const std::string& path) { return after(200, path); }

  // The bytes that have gone back to the controllers.
  std::vector<std::array<int, 3>> feedback() {
    animator.advance();
    std::vector<std::array<int, 3>> sent;
    for (Notification notification; notifications.pop({&notification, 1}) == 1;) {
      if (const auto* each = std::get_if<Feedback>(&notification.payload))
        sent.push_back({each->message.status, each->message.data1, each->message.data2});
    }
    return sent;
  }

  Queue<Notification> notifications{4096};
  const Program program;
  Animator animator;
};

}  // namespace animac::test
