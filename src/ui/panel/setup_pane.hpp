#pragma once

#include "ui/panel/panel_model.hpp"

namespace animac {

// The card, its cables and the controllers. Nothing changes until it is applied.
class SetupPane {
 public:
  void draw(Board& board);

 private:
  void look_around(Board& board);
  void draw_card(Board& board);
  void draw_midi(Board& board);
  void apply(Board& board) const;

  unsigned opening_ = 0;  // from which these were taken
  std::vector<SoundCard> cards_;
  std::vector<std::string> ports_;
  std::vector<std::string> scopes_;
  SavedSetup choice_;
  std::string channels_;
  std::optional<std::string> monitor_;
  std::vector<std::string> midi_;
};

}  // namespace animac
