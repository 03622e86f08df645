#pragma once

#include "ui/panel/live_panel_model.hpp"

namespace animac {

// The open and save dialogs. They are drawn in the panel, so that the picture keeps moving behind
// them.
class FileDialogs {
 public:
  void open();
  void save(LivePanelModel& model);  // asks for a name if the rig has none of its own
  void save_as(LivePanelModel& model);

  void draw(LivePanelModel& model);

 private:
  enum class Job { none, open, save };

  void browse(const std::filesystem::path& folder);
  void draw_folder(LivePanelModel& model);
  void accept(LivePanelModel& model);

  Job job_ = Job::none;
  bool is_fresh_ = false;
  std::filesystem::path folder_;
  std::vector<std::string> entries_;  // a folder's ends in a slash
  std::string name_;
  std::string overwrite_candidate_;  // a file that the user has been asked about replacing
};

}  // namespace animac
