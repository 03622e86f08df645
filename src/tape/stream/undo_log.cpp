#include "tape/stream/undo_log.hpp"

#include <utility>

namespace animac {

// A full disk here costs only the undo.
void UndoLog::keep(const TapeFrame& frame) {
  std::FILE* file = file_.get();
  if (std::exchange(is_fresh_, false)) {
    Layer& layer = layers_.emplace_back();
    layer.is_whole = file != nullptr && std::fgetpos(file, &layer.place) == 0;
  }
  Layer& layer = layers_.back();
  lanes_ = frame.lanes.size();
  ++layer.frames;
  layer.is_whole = layer.is_whole && std::fwrite(&frame.start, sizeof frame.start, 1, file) == 1 &&
                   std::fwrite(frame.lanes.data(), sizeof(float), lanes_, file) == lanes_;
}

bool UndoLog::undo(const std::function<void(const TapeFrame&)>& restore) {
  std::FILE* file = file_.get();
  const Layer layer = layers_.back();
  if (!layer.is_whole || std::fsetpos(file, &layer.place) != 0) return false;
  TapeFrame frame{.lanes = Values(lanes_)};
  for (std::size_t i = 0; i < layer.frames; ++i) {
    if (std::fread(&frame.start, sizeof frame.start, 1, file) != 1 ||
        std::fread(frame.lanes.data(), sizeof(float), lanes_, file) != lanes_)
      break;
    restore(frame);
  }
  layers_.pop_back();
  is_fresh_ = true;
  return std::fsetpos(file, &layer.place) == 0;
}

}  // namespace animac
