#pragma once

#include <memory>

#include "support/process.hpp"
#include "ui/panel/panel.hpp"

namespace animac::test {

// A private X server. This process's windows open on it, with settings in an empty folder.
class Desktop {
 public:
  // Says "SKIPPED:" if Xvfb or xdotool is missing.
  static bool is_possible();

  explicit Desktop(const std::string& size = "1280x720");
  ~Desktop() { end(); }

  const std::vector<std::string>& environment() const { return environment_; }
  std::string xdotool(std::vector<std::string> words) const;
  std::string screen() const { return read_file(folder / "Xvfb_screen0"); }  // as an XWD file
  void end() noexcept;

  TempDir folder;

 private:
  std::unique_ptr<Process> server_;
  std::vector<std::string> environment_;
};

// At 48 kHz.
PlayRequest playing(const std::string& rig);

// The real panel on that desktop, driven by a real pointer and keyboard.
class PanelFixture {
 public:
  PanelFixture(const Desktop& desktop, const PlayRequest& request);

  LivePanelModel& model() { return panel.model(); }
  // Draws GUI frames until the condition holds, and returns whether it did.
  bool step_until(const std::function<bool()>& is_so);
  ScreenBox place(const std::string& name);
  ImVec2 in_picture(float x, float y);

  void point_at(ImVec2 point);
  void click(const std::string& name, int button = 1);
  void drag(ImVec2 from, ImVec2 to);
  void keys(std::vector<std::string> words);  // for xdotool
  void enter(const std::string& text);
  // These return once the files have been opened or imported.
  void drop(const std::string& path) { drop(std::vector{path}); }
  void drop(const std::vector<std::string>& paths);
  void finish_opening();

  // Paints the whole window, and writes it to NAME.png in the folder that ANIMAC_PICTURES names, if
  // it is set.
  void photograph(const std::string& name);

  double value(const std::string& path);
  bool shows(const std::string& path, double wanted, double margin = 0.01);

  LiveApp app;
  Panel panel;

 private:
  void set_button(int button, bool is_down);
  void draw(int pictures);

  const Desktop& desktop_;
};

}  // namespace animac::test
