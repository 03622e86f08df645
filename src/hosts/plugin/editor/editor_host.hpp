#pragma once

#include <filesystem>
#include <functional>

namespace animac {

// What the editor needs of the plug-in's format.
class EditorHost {
 public:
  using FileChosen = std::function<void(const std::filesystem::path&)>;

  virtual ~EditorHost() = default;

  // A DAW records the changes between the start of a gesture and its end.
  virtual void set_gesture(std::size_t parameter, bool is_held) = 0;
  virtual void change_parameter(std::size_t parameter, float value) = 0;

  // Returns at once. `chosen` is called later, if at all, and not during a GUI frame.
  virtual void choose_file(const char* title, FileChosen chosen) = 0;
};

}  // namespace animac
