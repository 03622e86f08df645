#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <vector>

#include "core/deck/frame.hpp"

namespace animac {

// The frames that each layer of an overdub replaced. They wait in a nameless file, since a layer
// may be hours long.
class UndoLog {
 public:
  // Of those that have changed anything.
  std::size_t layers() const noexcept { return layers_.size(); }

  void start_layer() noexcept { is_fresh_ = true; }
  void keep(const TapeFrame& frame);

  // Hands back the frames of the last layer, and forgets it. False if they could not be kept.
  bool undo(const std::function<void(const TapeFrame&)>& restore);

 private:
  struct Close {
    void operator()(std::FILE* file) const noexcept { std::fclose(file); }
  };
  struct Layer {
    std::fpos_t place{};
    std::size_t frames = 0;
    bool is_whole = true;
  };

  std::unique_ptr<std::FILE, Close> file_{std::tmpfile()};
  std::vector<Layer> layers_;
  std::size_t lanes_ = 0;
  bool is_fresh_ = true;
};

}  // namespace animac
