#pragma once

#include "app/tape_tools/write_tape.hpp"
#include "media/scratch_streams.hpp"

namespace animac {

// Lanes given as any number of timed keys. A lane holds its value before its first key and after
// its last.
class KeyedLanes final : public LaneInput {
 public:
  enum class Interpolation { glide, hold };

  // `params` must outlive this.
  KeyedLanes(const ParamTable& params, Interpolation mode);

  // A lane's keys come in order of time, and of two at one time the later wins.
  void add(ParamId lane, Flicks time, float value);
  bool empty() const;

  // Records a possible frame start. These are used only if `keep_frames` is called.
  void add_start(Flicks time);
  void keep_frames();

  void read(Flicks start, Values& lanes) override;
  std::optional<Flicks> frame_end() override;

 private:
  struct Key {
    Flicks time = 0;
    double value = 0;  // as wide as the time, so that no padding goes to the file
  };
  struct LaneWriter {
    std::optional<Key> last;
    bool is_deferred = false;  // of a run of equal values, only the ends are stored
  };
  struct Segment {
    ParamId lane;
    Key from, to;  // after the last key, `to` is never reached
  };

  void put(std::size_t stream, const Key& key);
  std::optional<Key> take(std::size_t stream);

  const ParamTable& params_;
  Interpolation mode_;
  std::vector<LaneWriter> writers_;
  ScratchStreams scratch_;  // a stream for each lane, and then one of starts
  std::vector<Segment> segments_;
  bool has_frames_ = false;
};

}  // namespace animac
