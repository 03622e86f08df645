#pragma once

#include <memory>
#include <mutex>

#include "app/calibrate/calibration.hpp"
#include "app/live/realtime_setup.hpp"
#include "app/live/device_watcher.hpp"
#include "app/live/live_host.hpp"

namespace animac {

// All of one `play`: a performance, which can be closed and opened again with another card, tape or
// sound, or make way for a calibration. While its card is away, a performance on the virtual scope
// stands in. For one thread.
class Evening {
 public:
  enum class Start {
    fresh,
    resumed,      // if its card will not open, it is waited for
    without_card  // which has just gone
  };

  struct Wish {
    PlayRequest play;
    bool is_virtual = false;  // no card is opened, whatever names one
    bool ignores_saved = false;
    Start start = Start::fresh;
  };

  // What lets a show outlive its card or its process. Both are called on other threads, with a wish
  // that has a bookmark.
  struct Insurance {
    // Twice a second, and at the end. May throw Error.
    std::function<void(const Wish&)> keep;
    // The card has gone, and taken PortAudio with it. Goes on in a new process, or else returns.
    std::function<void(const Wish&, const std::string& fault, std::vector<std::string> news)>
        restart;
  };

  // `warn` hears of faults that do not stop it. `ended` hears only of the evening's end. Throws
  // Error and UsageError.
  Evening(Wish wish, std::function<void(std::span<const Diagnostic>)> warn,
          Performance::Ended ended, Insurance insurance = {});
  ~Evening();
  Evening(const Evening&) = delete;
  Evening& operator=(const Evening&) = delete;

  // Null only while calibrating.
  Performance* performance() noexcept { return performance_.get(); }
  unsigned openings() const noexcept { return openings_; }  // goes up with each performance
  bool is_over() const noexcept;

  // Whether anything but a view has a use for it: a card, a recording, or a set length.
  bool outlives_its_view() const;

  // As things stand, with the rig that is playing.
  Wish wish() const;
  const PlayPlan& plan() const noexcept { return plan_; }

  // Checks all that it can, fades out, and opens anew. Throws Error, and then plays as it did.
  void change(Wish wish);
  // Takes a rig, a show, a map, a scope profile, a tape or a MIDI file for what it is. Throws
  // Error.
  void take_file(const std::string& path);
  // Takes the tape off, and goes back to the rig and the sound that it replaced.
  void eject();

  // What to show for as long as the card is away, or nothing.
  std::string absence() const;
  bool card_is_back() const noexcept;
  // Goes back to the card, if it is back, at the time when it went. A view calls this often.
  void come_back();

  // Throws Error, and then plays as it did.
  void calibrate();
  Calibration* calibration() noexcept { return calibration_.get(); }
  void end_calibration(bool plays_on);

 private:
  struct Ready {
    Wish wish;
    LoadedAct first;
    PlayPlan plan;
    std::vector<std::string> troubles;  // that it has got round
  };

  struct Outage {
    std::string device;
    double time_s = 0;
    std::optional<Bookmark::Clock> clock;  // as it went, until the performer changes what plays
  };

  Ready prepare(Wish wish, bool warns = true) const;
  void put_on_tape(const std::string& path, PlayRequest& play) const;
  void open(Ready ready);
  void stand_in(Ready ready, std::chrono::milliseconds first_look = {});
  void close();
  void reopen(Wish wish);
  void open_card(Ready ready);

  // These run on other threads too.
  Wish moment() const;
  void keep_place();
  void restart(const std::string& fault);
  void end(const std::string& fault);

  std::function<void(std::span<const Diagnostic>)> warn_;
  Performance::Ended ended_;
  const Insurance insurance_;
  std::optional<Footing> footing_;
  std::optional<Outage> outage_;
  Wish wish_;
  PlayPlan plan_;
  std::optional<PlayRequest> before_tape_;  // as it was when the tape was put on
  std::vector<Bulletin::Item> reports_;     // that a closed performance has left untold
  unsigned openings_ = 0;
  bool keeps_failing_ = false;

  // Other threads look at the evening only while a performance is open, and nothing above changes
  // then.
  std::mutex door_;
  bool is_open_ = false;
  std::unique_ptr<Performance> performance_;
  std::unique_ptr<Keeper> scribe_;
  std::unique_ptr<Lookout> lookout_;
  std::unique_ptr<Calibration> calibration_;
};

}  // namespace animac
