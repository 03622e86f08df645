#pragma once

#include "ui/panel/panel_model.hpp"

namespace animac {

// How the show is doing, and the latest news.
class StatusLine {
 public:
  void draw(Board& board);

 private:
  void look_at_disk(const Board& board);

  std::int64_t messages_ = 0;
  double heard_s_ = -1;
  double disk_seen_s_ = -1e9;
  double free_gb_ = 0;
};

}  // namespace animac
