#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace animac {

class PanelModel;

// Finds motion for a new clip: Pip's, a BVH file, or one of a model's animations.
class ClipChooser {
 public:
  void open(PanelModel& model);
  void draw(PanelModel& model);  // the pop-up, if it is open

 private:
  void browse(const std::filesystem::path& folder);
  bool choose(PanelModel& model, const std::filesystem::path& path);

  std::filesystem::path place_;       // a folder, or a model whose animations are listed
  std::vector<std::string> entries_;  // a folder's ends in a slash
  bool lists_animations_ = false;
  std::string typed_;
};

}  // namespace animac
