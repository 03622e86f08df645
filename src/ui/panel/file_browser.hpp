#pragma once

#include <set>

#include "ui/controls/panel_model.hpp"

namespace animac {

// A dialog for choosing files. It is drawn in the panel, so that the picture keeps moving behind
// it.
class FileBrowser {
 public:
  struct Request {
    std::string title;
    std::function<bool(const std::string& name)> lists;
    std::function<void(const std::vector<std::string>& paths)> chosen;  // as deferred work
    bool takes_several = false;
    // To save, a file to suggest. The choice gets its ending, and is confirmed if it exists.
    std::filesystem::path suggestion;
    std::function<bool()> draw_shortcuts;  // returns whether one was taken
  };

  static float width() { return px(560); }

  void open(Request request);
  void draw(PanelModel& model);

 private:
  bool is_saving() const noexcept { return !request_.suggestion.empty(); }
  void enter(const std::filesystem::path& folder);
  void list_folder();
  void draw_path(PanelModel& model);
  void draw_folder(PanelModel& model);
  void pick(PanelModel& model, std::size_t entry);
  void accept(PanelModel& model);

  Request request_;
  bool is_open_ = false;
  bool is_fresh_ = false;
  bool is_listed_ = false;
  std::filesystem::path folder_ = ".";
  std::vector<std::string> entries_;  // a folder's ends in a slash
  std::string trouble_;               // with the folder
  std::set<std::size_t> marked_;
  std::string name_;
  std::string overwrite_candidate_;  // a file that the user has been asked about replacing
};

}  // namespace animac
