#pragma once

#include "app/tape_tools/write_tape.hpp"
#include "media/scratch_streams.hpp"

namespace animac {

// Lanes given as values at some times, of any number. Before its first key and after its last, a
// lane holds.
class KeyedLanes final : public LaneInput {
 public:
  enum class Interpolation { glide, hold };

  // The table outlives it.
  KeyedLanes(const ParamTable& params, Interpolation mode);

  // A lane's keys come in order of time, and of two at one time the later wins.
  void add(ParamId lane, Flicks time, float value);
  bool empty() const;

  // Notes where a frame might start. These count only if `keep_frames` is called.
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
    Key from, to;  // after the last key, `to` never comes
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
