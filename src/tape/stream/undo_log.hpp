#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <vector>

#include "core/deck/frame.hpp"
#include "platform/files.hpp"

namespace animac {

// The frames that each layer of an overdub replaced. They are stored in a temporary file, since a
// layer may be hours long.
class UndoLog {
 public:
  // Counts only layers that changed something.
  std::size_t layers() const noexcept { return layers_.size(); }

  void start_layer() noexcept { is_fresh_ = true; }
  void keep(const TapeFrame& frame);

  // Passes the last layer's frames to `restore`, and drops the layer. False if they could not be
  // stored.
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

  std::unique_ptr<std::FILE, Close> file_{open_temporary_stream()};
  std::vector<Layer> layers_;
  std::size_t lanes_ = 0;
  bool is_fresh_ = true;
};

}  // namespace animac
