#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "tape/stream/overdub_writer.hpp"
#include "tape/stream/take_recorder.hpp"
#include "tape/stream/tape_request.hpp"

namespace animac {

// The disk thread's side of recording: starts and ends takes, or overdub layers, as the engine's
// frames arrive. An error ends the recording and is reported, never thrown.
class RecordController {
 public:
  struct Setup {
    RecordFeed::Setup feed;
    TakeRecorder::Setup take;         // for the first; later ones get new numbers and start at 0
    const DeckSetup* deck = nullptr;  // of an overdub
    bool live = false;                // if so, copying must not block the thread
  };

  // `original` and `page_cache` are for an overdub. They and `messages` must outlive this.
  RecordController(Setup setup, Program program, TapeReader* original, PageCache* page_cache,
                   MessageQueue& messages);

  RecordFeed& feed() noexcept { return feed_; }

  // Null unless an overdub is in progress.
  OverdubWriter* overdub() noexcept { return overdub_.get(); }

  void service(const ProgramLookup& program_of);
  void finish(const ProgramLookup& program_of);

  // [any] The first file of the latest plain take, or nothing.
  std::filesystem::path last_take() const {
    const std::scoped_lock lock(last_take_mutex_);
    return last_take_;
  }

  // Why a recording ended early, if one did.
  const std::string& error() const noexcept { return error_; }

 private:
  void catch_errors(const std::function<void()>& work);
  void service_take(const ProgramLookup& program_of);
  void end_take();
  void service_overdub(const ProgramLookup& program_of, bool may_wait);
  void start_overdub();
  void patch(const RecordedFrame& recorded, const ProgramLookup& program_of);
  void end_layer();
  void undo();
  void invalidate(Flicks time);

  Setup setup_;
  const Program program_;
  TapeReader* original_;
  PageCache* page_cache_;
  MessageQueue& messages_;
  RecordFeed feed_;
  std::vector<float> values_, sound_;
  std::string error_;

  mutable std::mutex last_take_mutex_;
  std::filesystem::path last_take_;
  std::unique_ptr<TakeRecorder> recorder_;
  std::optional<unsigned> take_;  // in progress, or abandoned

  std::unique_ptr<OverdubWriter> overdub_;
  std::optional<std::uint32_t> generation_;
  std::optional<LaneMap> map_;  // from that generation to the overdub
  std::size_t layers_reported_ = 0;
  std::set<std::int64_t> outdated_;  // page numbers
};

}  // namespace animac
