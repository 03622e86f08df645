#include "app/live/live_app.hpp"

#include <fmt/core.h>

#include <utility>

#include "devices/sound/driver_thread.hpp"
#include "platform/stop_signals.hpp"
#include "media/midi_file.hpp"
#include "app/check/check.hpp"

namespace animac {
namespace {

// A song or a take may have been on the very hub that took the card with it.
void drop_lost_files(PlayPlan& plan, std::vector<std::string>& troubles) {
  const auto drop_unless = [&](std::optional<std::string>& file, const auto& check) {
    try {
      if (file) check(*file);
    } catch (const Error& error) {
      troubles.push_back(fmt::format("{}; the show goes on without it", error.what()));
      file.reset();
    }
  };
  drop_unless(plan.accompaniment.sound, [](const std::string& file) { open_sound(file); });
  drop_unless(plan.accompaniment.midi_file, [](const std::string& file) { read_midi_file(file); });
  const auto check_writable = [&](const std::string& file) {
    check_recordable(file, plan.tape.overwrite);
  };
  drop_unless(plan.record_beam, check_writable);
  const bool had_take = plan.tape.record.has_value();
  drop_unless(plan.tape.record, check_writable);
  if (had_take && !plan.tape.record && plan.bookmark) plan.bookmark->clock.recording = false;
}

}  // namespace

Evening::Evening(Wish wish, std::function<void(std::span<const Diagnostic>)> warn,
                 Performance::Ended ended, Insurance insurance)
    : warn_(std::move(warn)), ended_(std::move(ended)), insurance_(std::move(insurance)) {
  const Start start = wish.start;
  Ready ready = prepare(std::move(wish), start != Start::without_card);
  if (insurance_.keep) footing_.emplace(start != Start::without_card);
  if (start == Start::fresh || !ready.plan.device) {
    open(std::move(ready));
    return;
  }
  const Outage outage{*ready.plan.device, ready.plan.start_s,
                      ready.plan.bookmark.value_or(Bookmark{}).clock};
  std::string refusal;
  try {
    if (start == Start::resumed) open_card(ready);
  } catch (const Error& error) {
    refusal = error.what();
  }
  if (performance_) return;
  outage_ = outage;
  stand_in(std::move(ready));
  if (!refusal.empty()) performance_->bulletin().warn(refusal);
  performance_->bulletin().warn(fmt::format(
      "waiting for \"{}\"; until it is back, this is the virtual scope", outage.device));
}

Evening::~Evening() {
  lookout_.reset();
  if (!performance_) return;
  performance_->playback().request_stop();
  performance_->playback().wait();
}

// A fault in the last rig of the evening should be heard of before the first.
Evening::Ready Evening::prepare(Wish wish, bool warns) const {
  const bool is_first = openings_ == 0 && std::exchange(wish.start, Start::fresh) == Start::fresh;
  Ready ready;
  PlayRequest& play = wish.play;
  ActRequest& act = play.tape.act;
  act.remembers = true;
  act.time_s = play.signal.start_s;
  load_last_good(act, true, ready.first);
  const LoadedAct& first = ready.first;
  if (warns) warn_(first.warnings);
  for (std::size_t entry = 0; is_first && entry < first.entries(); ++entry) {
    if (entry == first.entry) continue;
    ActRequest other = act;
    other.entry = entry;
    other.tape.clear();
    const LoadedAct loaded = load_act(other);
    warn_(loaded.warnings);
    act.remember(loaded.texts);
  }

  play.signal.start_s = std::max(play.signal.start_s, first.begin_s);
  if (first.show && is_first) play = with_show(play, *first.show);
  if (std::exchange(wish.is_virtual, false)) {
    play.device.reset();
    wish.ignores_saved = true;
  }
  check_distinct({play.tape.record, play.record_beam}, play.accompaniment.sound);
  ready.plan = plan_with_last_good(play, wish.ignores_saved);
  if (!ready.plan.fault.empty()) ready.troubles.push_back(with_last_good(ready.plan.fault));
  if (play.bookmark) drop_lost_files(ready.plan, ready.troubles);
  ready.plan.is_followed = insurance_.keep != nullptr;
  if (warns) warn_(ready.plan.warnings);
  if (ready.plan.routing && !first.show) check_sent_values(*ready.plan.routing, first.act.rig);
  ready.wish = std::move(wish);
  return ready;
}

void Evening::open(Ready ready) {
  catch_stop_signals();
  ignore_suspension();
  // A dropped connection must not park a real beam.
  if (ready.plan.device || outage_) ignore_hangup();
  const std::scoped_lock lock(door_);
  performance_ = std::make_unique<Performance>(ready.wish.play.tape.act, ready.first, ready.plan,
                                               [this](const std::string& fault) { end(fault); });
  Bulletin& bulletin = performance_->bulletin();
  for (Bulletin::Item& item : std::exchange(reports_, {}))
    bulletin.report(std::move(item.text), item.is_trouble);
  for (std::string& trouble : ready.troubles) bulletin.warn(std::move(trouble));
  if (performance_->has_unheard_sound() && !outage_) {
    bulletin.warn(
        fmt::format("{} has no output, give --monitor DEVICE or add sound to the channels",
                    ready.plan.accompaniment.sound.value_or("the tape's sound")));
  }
  wish_ = std::move(ready.wish);
  plan_ = std::move(ready.plan);
  if (pin_card(wish_.play, plan_, performance_->playback().outlet())) wish_.ignores_saved = true;
  ++openings_;
  is_open_ = true;
  if (!insurance_.keep) return;
  const auto chore = [this, rounds = 0U]() mutable {
    if (rounds++ % 25 != 0) return;
    keep_place();
    if (footing_) footing_->tend(*performance_);
  };
  scribe_ = std::make_unique<Keeper>(chore, std::chrono::milliseconds(20));
}

// It touches no card, so that PortAudio starts afresh when the right one is back.
void Evening::stand_in(Ready ready, std::chrono::milliseconds first_look) {
  const PlayPlan wanted = ready.plan;
  PlayPlan& plan = ready.plan;
  plan.device = plan.monitor = plan.input_device = plan.record_beam = std::nullopt;
  plan.tape.input.reset();
  if (plan.bookmark) plan.bookmark->clock.recording = false;
  open(std::move(ready));
  lookout_ = std::make_unique<Lookout>(wanted, performance_->bulletin(), first_look);
}

// The picture does not wait for the sound's cards.
void Evening::open_card(Ready ready) {
  try {
    open(ready);
  } catch (const Error& error) {
    PlayPlan& plan = ready.plan;
    if (!plan.monitor && !plan.input_device) throw;
    if (plan.input_device) plan.tape.input.reset();
    plan.monitor = plan.input_device = std::nullopt;
    open(std::move(ready));
    performance_->bulletin().warn(std::string(error.what()) + "; playing without the other cards");
  }
}

void Evening::close() {
  lookout_.reset();
  {
    const std::scoped_lock lock(door_);
    is_open_ = false;
    scribe_.reset();
  }
  if (!performance_) return;
  performance_->playback().request_stop();
  performance_->playback().wait();
  while (auto item = performance_->bulletin().take()) {
    if (item->is_report) reports_.push_back(std::move(*item));
  }
  performance_.reset();
}

void Evening::end(const std::string& fault) {
  const std::scoped_lock lock(door_);
  if (!is_open_) return;
  scribe_.reset();
  if (insurance_.keep) keep_place();
  if (!fault.empty() && !performance_->playback().was_stopped()) restart(fault);
  if (ended_) ended_(fault);
}

void Evening::restart(const std::string& fault) {
  if (!insurance_.restart) return;
  footing_.reset();  // the new process could not wait for its helper
  std::vector<std::string> news;
  while (auto item = performance_->bulletin().take()) news.push_back(std::move(item->text));
  insurance_.restart(moment(), fault, std::move(news));
}

void Evening::keep_place() {
  try {
    insurance_.keep(moment());
    keeps_failing_ = false;
  } catch (const std::exception& error) {
    if (!std::exchange(keeps_failing_, true))
      performance_->bulletin().tell(
          fmt::format("{}; --resume will not find this show", error.what()));
  }
}

// The wish to go on from here, with the hands as they are and the clock as the audience last saw
// it.
Evening::Wish Evening::moment() const {
  Wish next = wish();
  PlayRequest& play = next.play;
  Bookmark::Clock& clock = play.bookmark.emplace(performance_->bookmark()).clock;
  play.blackout = false;  // it is among the hands
  play.tape.count_in.reset();
  if (play.signal.seconds == 0.0) play.signal.seconds.reset();
  if (outage_ && outage_->clock) {
    const bool is_recording = clock.recording;
    clock = *outage_->clock;
    clock.recording |= is_recording;
    play.signal.start_s = outage_->time_s;
  }
  return next;
}

std::string Evening::absence() const {
  if (!outage_) return "";
  return fmt::format("turn the intensity down: waiting for \"{}\" to come back", outage_->device);
}

bool Evening::card_is_back() const noexcept {
  return lookout_ && lookout_->has_found() && !is_over() && !performance_->playback().was_stopped();
}

void Evening::come_back() {
  constexpr std::chrono::seconds after_refusal{3};
  if (!card_is_back()) return;
  if (driver_is_lost()) {
    const std::scoped_lock lock(door_);
    scribe_.reset();
    restart("the sound system has stopped answering, so animac starts afresh");
  }
  std::optional<Ready> ready;
  std::optional<Outage> outage = outage_;
  try {
    ready = prepare(moment(), false);
    close();
    outage_.reset();
    open_card(*ready);
    const Outlet& outlet = performance_->playback().outlet();
    performance_->bulletin().tell(
        fmt::format("back on {} at {} Hz", outlet.name(), outlet.rate_hz));
  } catch (const Error& error) {
    if (ready) {
      outage_ = std::move(outage);
      stand_in(std::move(*ready), after_refusal);
    } else {
      lookout_->look_again(after_refusal);
    }
    performance_->bulletin().warn(error.what());
  }
}

bool Evening::is_over() const noexcept {
  return performance_ ? !performance_->playback().playing() : !calibration_ || stop_requested();
}

bool Evening::outlives_its_view() const {
  return plan_.device || outage_ || plan_.monitor || plan_.record_beam || plan_.seconds ||
         (performance_ && performance_->frame_of(*performance_->cast()).recording);
}

// No later performance writes over this one's files, or starts a take unasked.
Evening::Wish Evening::wish() const {
  Wish wish = wish_;
  PlayRequest& play = wish.play;
  play.learn.clear();
  play.bookmark.reset();
  play.tape.overwrite = false;
  play.tape.standby = play.tape.record.has_value();
  for (std::optional<std::string>* file : {&play.tape.record, &play.record_beam}) {
    if (*file) *file = first_free(**file).string();
  }
  if (!performance_) return wish;
  play.tape.act = performance_->repertoire().request();
  const Frame frame = performance_->frame_of(*performance_->cast());
  play.blackout = frame.values[param_id("beam.blackout")] != 0;
  play.signal.start_s =
      std::clamp(frame.tape.present ? frame.tape.time_s : frame.start_s, 0.0, max_time_s);
  if (play.signal.seconds)
    play.signal.seconds =
        std::max(*play.signal.seconds - performance_->playback().status().played_s, 0.0);
  return wish;
}

void Evening::reopen(Wish wish) {
  if (outage_) return stand_in(prepare(std::move(wish)));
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
  std::optional<Outage> outage = outage_;
  try {
    if (outage_ && ready.plan.device == outage_->device) {
      outage_->clock.reset();
      return stand_in(std::move(ready));
    }
    outage_.reset();
    open(std::move(ready));
  } catch (const Error&) {
    outage_ = std::move(outage);
    reopen(std::move(before));
    throw;
  }
}

// The rig that is playing stays if the tape fits it, and so does a show that has the tape's.
void Evening::put_on_tape(const std::string& path, PlayRequest& play) const {
  const TapeReader reader(find_reels({&path, 1}));
  const TapeReader::Reel& reel = reader.reels().front();
  const std::optional<TapeLabel>& label = reel.source.label;
  ActRequest act = play.tape.act;
  act.tape = {path};
  act.settings.clear();
  act.arm.clear();
  act.still = false;
  ActRequest listed = act;
  listed.entry_name.clear();
  listed.time_s = 0;
  LoadedAct piece;
  if (label && performance_->repertoire().status().is_show) load_last_good(listed, true, piece);
  if (label && piece.name == label->name) {
    act = std::move(listed);
  } else if (label && reel.lanes.bones() != performance_->cast()->act().rig.bone_names()) {
    act = {.maps = act.maps, .tape = act.tape, .last_good = act.last_good};
  }
  play.tape = {.act = std::move(act),
               .record = play.tape.record,
               .standby = play.tape.standby,
               .latency_ms = play.tape.latency_ms};
  // The tape has them where they were, and they would start again from 0.
  if (reader.sound_tracks() > 0) play.accompaniment.sound.reset();
  if (reader.stamp() != 0) play.accompaniment.midi_file.reset();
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
  if (performance_->frame_of(*performance_->cast()).recording)
    throw Error({path}, "opening this would end the recording", "stop that first");
  if (kind == FileKind::profile) next.play.signal.scope = path;
  if (kind == FileKind::midi) next.play.accompaniment.midi_file = path;
  std::optional<PlayRequest> before = tape.plays() ? before_tape_ : std::optional(next.play);
  if (kind == FileKind::tape) put_on_tape(path, next.play);
  if (kind != FileKind::profile) next.play.signal.start_s = 0;
  change(std::move(next));
  if (kind == FileKind::tape) before_tape_ = std::move(before);
}

void Evening::eject() {
  Wish next = wish();
  PlayRequest& play = next.play;
  ActRequest act = play.tape.act;
  if (before_tape_ && (act.rig.empty() || act.rig == before_tape_->tape.act.rig)) {
    const ActRequest& before = before_tape_->tape.act;
    if (act.rig.empty()) act.entry_name = before.entry_name;
    if (!act.draft) act.draft = before.draft;
    if (!act.script) act.script = before.script;
    act.rig = before.rig;
    act.settings = before.settings;
  } else if (act.rig.empty() && !act.script) {
    const Provenance made_by = performance_->cast()->act().provenance;
    const std::filesystem::path rig = made_by.show.empty() ? made_by.rig : made_by.show;
    std::error_code gone;
    act = {.rig = !rig.has_parent_path() || exists(rig, gone) ? rig.string() : "dancer",
           .maps = act.maps,
           .entry_name = act.entry_name};
  }
  act.tape.clear();
  act.arm.clear();

  ShowFile replaced;
  if (before_tape_) {
    replaced.sound = before_tape_->accompaniment.sound;
    replaced.midi_file = before_tape_->accompaniment.midi_file;
  } else {
    LoadedAct loaded;
    load_last_good(act, true, loaded);
    replaced = loaded.show.value_or(ShowFile{});
  }
  play.accompaniment = with_show(play.accompaniment, replaced);
  play.tape = {.act = std::move(act), .record = play.tape.record, .standby = play.tape.standby};
  play.signal.start_s = 0;
  change(std::move(next));
  before_tape_.reset();
}

void Evening::calibrate() {
  Wish before = wish();
  close();
  wish_ = std::move(before);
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
    outage_.reset();
  }
  reopen(std::move(next));
  for (std::string& line : news) performance_->bulletin().tell(std::move(line));
}

}  // namespace animac
