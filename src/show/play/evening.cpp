#include "show/play/evening.hpp"

#include <utility>

#include "devices/system/stop_signals.hpp"
#include "show/check.hpp"
#include "show/play/saved_setup.hpp"

namespace animac {

Evening::Evening(Wish wish, std::function<void(std::span<const Diagnostic>)> warn,
                 Performance::Ended ended)
    : warn_(std::move(warn)), ended_(std::move(ended)) {
  open(prepare(std::move(wish)));
}

// A fault in the last rig of the evening should be heard of before the first.
Evening::Ready Evening::prepare(Wish wish) const {
  Ready ready;
  PlayRequest& play = wish.play;
  ActRequest& act = play.tape.act;
  act.remembers = true;
  act.time_s = play.signal.start_s;
  ready.first = load_act(act);
  const LoadedAct& first = ready.first;
  warn_(first.warnings);
  for (ActRequest later = act; !performance_ && ++later.entry < first.entries();)
    warn_(load_act(later).warnings);

  play.signal.start_s = std::max(play.signal.start_s, first.begin_s);
  if (first.show && openings_ == 0) play = with_show(play, *first.show);
  if (std::exchange(wish.is_virtual, false)) {
    play.device.reset();
    wish.ignores_saved = true;
  }
  check_distinct({play.tape.record, play.record_beam}, play.tape, play.accompaniment.sound);
  ready.plan = plan_play(play, wish.ignores_saved ? SavedSetup{} : load_saved_setup());
  warn_(ready.plan.warnings);
  if (ready.plan.routing && !first.show) check_sent_values(*ready.plan.routing, first.act.rig);
  ready.wish = std::move(wish);
  return ready;
}

void Evening::open(Ready ready) {
  catch_stop_signals();
  ignore_suspension();
  if (ready.plan.device) ignore_hangup();  // a dropped connection must not park a real beam
  const auto ended = [this](const std::string& fault) {
    if (!changing_ && ended_) ended_(fault);
  };
  changing_ = false;
  performance_ =
      std::make_unique<Performance>(ready.wish.play.tape.act, ready.first, ready.plan, ended);
  wish_ = std::move(ready.wish);
  plan_ = std::move(ready.plan);
  ++openings_;
}

void Evening::close() {
  changing_ = true;
  performance_.reset();
}

bool Evening::is_over() const noexcept {
  return performance_ ? !performance_->playback().playing() : !calibration_ || stop_requested();
}

bool Evening::outlives_its_view() const {
  return plan_.device || plan_.monitor || plan_.record_beam || plan_.seconds ||
         (performance_ && performance_->cast()->watch().recording);
}

// No later performance writes over this one's files, or starts a take unasked.
Evening::Wish Evening::wish() const {
  Wish wish = wish_;
  PlayRequest& play = wish.play;
  play.learn.clear();
  play.tape.overwrite = false;
  play.tape.standby = play.tape.record.has_value();
  for (std::optional<std::string>* file : {&play.tape.record, &play.record_beam}) {
    if (*file) *file = first_free(**file).string();
  }
  if (!performance_) return wish;
  play.tape.act = performance_->repertoire().request();
  const Frame frame = performance_->cast()->watch();
  play.blackout = frame.values[param_id("beam.blackout")] != 0;
  play.signal.start_s =
      std::clamp(frame.tape.present ? frame.tape.time_s : frame.start_s, 0.0, max_time_s);
  if (play.signal.seconds)
    play.signal.seconds =
        std::max(*play.signal.seconds - performance_->playback().status().played_s, 0.0);
  return wish;
}

void Evening::reopen(Wish wish) {
  try {
    open(prepare(wish));
  } catch (const Error& error) {
    wish.is_virtual = true;
    wish.play.monitor.reset();
    wish.play.input_device.reset();
    wish.play.tape.input.reset();
    open(prepare(std::move(wish)));
    performance_->bulletin().warn(std::string(error.what()) + "; this is the virtual scope");
  }
}

void Evening::change(Wish wish) {
  Ready ready = prepare(std::move(wish));
  if (ready.plan.tape.plays())
    TapeReader(find_reels(ready.plan.tape.act.tape)).name_bones(ready.first.act.rig);
  const Accompaniment opens(ready.plan.accompaniment);
  Wish before = this->wish();
  close();
  try {
    open(std::move(ready));
  } catch (const Error&) {
    reopen(std::move(before));
    throw;
  }
}

void Evening::take_file(const std::string& path) {
  Wish next = wish();
  TapeRequest& tape = next.play.tape;
  const FileKind kind = kind_of_file(path);
  if (kind == FileKind::rig || kind == FileKind::show || kind == FileKind::map) {
    if (kind == FileKind::map) {
      tape.act.maps.push_back(path);
    } else {
      tape.act = {.rig = path,
                  .maps = tape.act.maps,
                  .remembers = true,
                  .tape = tape.act.tape,
                  .draft = tape.act.draft,
                  .still = tape.act.still};
    }
    return performance_->repertoire().replace(tape.act);
  }
  if (kind == FileKind::script) {
    tape.act.script = path;
    if (tape.act.tape.empty()) tape.act.rig.clear();
    return performance_->repertoire().replace(tape.act);
  }
  if (kind == FileKind::setup)
    throw Error({path}, "this is a saved set-up", "choose its card under Set-up");
  if (kind >= FileKind::drawing)
    throw Error({path}, "this is artwork or motion capture",
                "make a rig of it with `animac import`, and open that");
  if (performance_->cast()->watch().recording)
    throw Error({path}, "opening this would end the recording", "stop that first");
  if (kind == FileKind::profile) next.play.signal.scope = path;
  if (kind == FileKind::midi) next.play.accompaniment.midi_file = path;
  if (kind == FileKind::tape) {
    if (!tape.act.rig.empty()) last_rig_ = tape.act.rig;
    const bool has_rig = find_reels({&path, 1}).front().label.has_value();
    const bool has_same_bones =
        !has_rig || TapeReader(find_reels({&path, 1})).reels().front().lanes.bones() ==
                        performance_->cast()->act().rig.bone_names();
    ActRequest act{
        .rig = has_same_bones ? tape.act.rig : "", .maps = tape.act.maps, .tape = {path}};
    if (has_same_bones) act.script = tape.act.script;
    if (has_same_bones) act.entry = tape.act.entry;
    if (has_same_bones) act.draft = tape.act.draft;
    tape = {.act = std::move(act),
            .record = tape.record,
            .standby = tape.standby,
            .latency_ms = tape.latency_ms};
  }
  if (kind != FileKind::profile) next.play.signal.start_s = 0;
  change(std::move(next));
}

void Evening::eject() {
  Wish next = wish();
  TapeRequest& tape = next.play.tape;
  ActRequest act = tape.act;
  act.tape.clear();
  act.arm.clear();
  if (act.rig.empty() && !act.script) act = {.rig = last_rig_, .maps = tape.act.maps};
  tape = {.act = std::move(act), .record = tape.record, .standby = tape.standby};
  next.play.signal.start_s = 0;
  change(std::move(next));
}

void Evening::calibrate() {
  wish_ = wish();
  close();
  try {
    CalibrateRequest request;
    request.play.device = wish_.play.device;
    calibration_ = std::make_unique<Calibration>(std::move(request), ended_);
  } catch (const Error&) {
    reopen(wish_);
    throw;
  }
}

// What was saved is then what plays.
void Evening::end_calibration(bool plays_on) {
  const std::unique_ptr<Calibration> calibration = std::move(calibration_);
  std::vector<std::string> news = calibration->outcome();
  try {
    calibration->finish();
  } catch (const Error& error) {
    news.emplace_back(error.what());
  }
  if (!plays_on) return;
  Wish next = wish();
  if (calibration->has_saved()) {
    PlayRequest& play = next.play;
    play.device.reset();
    play.buffer_frames.reset();
    play.signal.channels.reset();
    play.signal.scope.reset();
    play.signal.rate_hz.reset();
    next.ignores_saved = false;
  }
  reopen(std::move(next));
  for (std::string& line : news) performance_->bulletin().tell(std::move(line));
}

}  // namespace animac
