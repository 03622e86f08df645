#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "tape/stream/overdub_writer.hpp"
#include "tape/stream/take_recorder.hpp"
#include "tape/stream/tape_request.hpp"

namespace animac {

// The disk thread's end of recording: starts and ends takes, or the layers of an overdub, as the
// engine's marks come. A fault ends the recording and is told, and never thrown.
class RecordDesk {
 public:
  struct Setup {
    RecordFeed::Setup feed;
    Recorder::Setup take;             // the first; later ones are numbered on, and count from 0
    const DeckSetup* deck = nullptr;  // of an overdub
    bool live = false;                // so that copying must not hold the thread up
  };

  // `original` and `spool` are for an overdub. They and the bulletin outlive the desk.
  RecordDesk(Setup setup, Act act, TapeReader* original, Spool* spool, Bulletin& bulletin);

  RecordFeed& feed() noexcept { return feed_; }

  // Null unless one is under way.
  Dub* dub() noexcept { return dub_.get(); }

  void tend(Engine& engine);
  void finish(Engine& engine);

  // [any] The first file of the latest plain take, or nothing.
  std::filesystem::path last_take() const {
    const std::scoped_lock lock(last_take_mutex_);
    return last_take_;
  }

  // Why a recording ended early, if one did.
  const std::string& fault() const noexcept { return fault_; }

 private:
  void guarded(const std::function<void()>& work);
  void tend_take(Engine& engine);
  void end_take();
  void tend_dub(Engine& engine, bool may_wait);
  void start_dub();
  void patch(const Mark& mark, Engine& engine);
  void end_layer();
  void undo();
  void outdate(Flicks time);

  Setup setup_;
  const Act act_;
  TapeReader* original_;
  Spool* spool_;
  Bulletin& bulletin_;
  RecordFeed feed_;
  std::vector<float> values_, sound_;
  std::string fault_;

  mutable std::mutex last_take_mutex_;
  std::filesystem::path last_take_;
  std::unique_ptr<Recorder> recorder_;
  std::optional<unsigned> take_;  // that is under way, or was given up

  std::unique_ptr<Dub> dub_;
  std::optional<std::uint32_t> edition_;
  std::optional<LaneMap> map_;  // from that edition to the dub
  std::size_t layers_told_ = 0;
  std::set<std::int64_t> outdated_;  // pages
};

}  // namespace animac
