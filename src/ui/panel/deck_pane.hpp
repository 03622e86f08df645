#pragma once

#include <memory>

#include "ui/panel/panel_model.hpp"
#include "tape/stream/tape_overview.hpp"

namespace animac {

// The scenes, the transport, and while a tape plays its timeline.
class DeckPane {
 public:
  static float height(const Board& board);
  void draw(Board& board);

 private:
  void draw_scenes(Board& board);
  void draw_timeline(Board& board);
  void draw_row(Board& board, int row, float left);
  void draw_ruler(Board& board, float left);
  void survey(Board& board);

  bool is_storing_ = false;
  std::unique_ptr<Overview> overview_;
  unsigned opening_ = 0;  // that it is of, with these bones
  std::vector<std::string> bones_;
};

}  // namespace animac
