#pragma once

#include <string>
#include <vector>

namespace animac {

// The keys that calibration responds to.
enum class CalibrationKey { left, right, up, down, less, more, fine, accept, back, quit };

// One page of the dialogue: a question, and the keys that answer it.
struct CalibrationPage {
  struct Key {
    std::string keys;
    std::string effect;
  };

  std::string title;
  std::vector<std::string> paragraphs;
  std::vector<std::string> choices;
  std::size_t chosen = 0;
  std::vector<Key> keys;
  std::string notice;  // an error or a warning
};

// Up and down move through a list of choices, and stop at its ends.
constexpr std::size_t moved(std::size_t chosen, std::size_t count, CalibrationKey press) noexcept {
  if (press == CalibrationKey::up && chosen > 0) return chosen - 1;
  if (press == CalibrationKey::down && chosen + 1 < count) return chosen + 1;
  return chosen;
}

}  // namespace animac
