#include "ui/panel/panel_model.hpp"

#include <utility>

namespace animac {

Board::Board(Evening& night) : evening(night) { catch_up(); }

void Board::catch_up() {
  std::shared_ptr<Cast> cast = performance().cast();
  const int chosen = frame_.cursor.bone;
  frame_ = performance().frame_of(*cast);
  if (frame_.cursor.bone != chosen) bone_ = frame_.cursor.bone - 1;
  playing_ = performance().repertoire().status();
  if (cast != cast_ && !is_building()) grips_.clear();
  cast_ = std::move(cast);
  workbench_ ? void(attempt([this] { follow_rig(); })) : follow_rig();

  for (const KeyPress& press : performance().take_key_presses()) {
    ++gesture_;
    if (!edit([&](RigText& text) { press.write(text); })) continue;
    for (const Action& action :
         press.edition == cast_->edition() ? press.sequel() : std::vector<Action>())
      send(action);
  }
  if (!performance().learner().waiting()) learning_.clear();
  for (bool troubled = false; auto item = performance().bulletin().take();) {
    if (echo) echo(*item);
    if (troubled && !item->is_trouble) continue;
    troubled = item->is_trouble;
    tell(std::move(*item));
  }
}

// Work that is unsaved holds the bench against a change of its file. Another rig takes the bench
// over, and the work is then among what is kept.
void Board::follow_rig() {
  const bool is_same_file = workbench_ && workbench_->file() == playing_.rig_file;
  if (is_same_file && (workbench_->is_changed() || workbench_->saved_text() == playing_.rig_text))
    return;
  if (workbench_) attempt([this] { workbench_->keep(); });
  workbench_ = std::make_unique<Workbench>(playing_.rig_file, playing_.rig_text);
  grips_.clear();
}

void Board::pass_on() {
  if (!pulled_.empty()) edit([this](RigText& text) { text.set(pulled_); });
  pulled_.clear();
  if (!ImGui::IsMouseDown(0)) {
    grips_.clear();
    ++gesture_;
    attempt([this] { workbench_->keep(); });
  }

  const bool still = holds_still && is_building();
  std::optional<RigDraft> draft = workbench_->draft();
  if (draft == offered_ && still == offered_still_) return;
  offered_ = std::move(draft);
  offered_still_ = still;
  ActRequest request = performance().repertoire().request();
  request.draft = offered_;
  request.still = still;
  attempt([&] { performance().repertoire().replace(std::move(request)); });
}

void Board::choose(std::size_t bone) {
  bone_ = bone;
  later([this] {
    send(Order{Verb::bone, static_cast<int>(bone_) + 1});
  });  // once any new bone is there
}

// Scenes and learned knobs go beside the rig's file.
bool Board::has_nowhere_to_keep() {
  if (workbench_->is_new())
    tell({"a new creature has nowhere to keep scenes or knobs, save it first", true});
  return workbench_->is_new();
}

void Board::send(const Action& action) {
  const auto* order = std::get_if<Order>(&action);
  if (order != nullptr && order->verb == Verb::store && has_nowhere_to_keep()) return;
  performance().send(action, *cast_);
}

const char* Board::hindrance() const noexcept {
  if (frame_.recording) return "the rig cannot be changed while recording, stop that first";
  if (frame_.tape.present) return "the rig cannot be changed under a tape, eject that first";
  return workbench_->has_leftover()
             ? "there is unsaved work from before, restore or discard it first"
             : nullptr;
}

void Board::pull(ParamId id, double distance, bool in_text) {
  const auto [place, is_new] =
      grips_.try_emplace(id, Grip{in_text ? value(id) : frame_.values[id]});
  Grip& grip = place->second;
  const ParamSpec& row = rig().params().spec(id);
  distance = std::clamp<double>(grip.start + distance, row.limits.min, row.limits.max) - grip.start;
  if (distance == grip.sent) return;
  if (in_text) {
    if (grip.sent == 0) send(Release{id});
    pulled_.push_back({id, row.admit(grip.start + distance)});
  } else {
    send(Nudge{id, static_cast<float>(distance - grip.sent)});
  }
  grip.sent = distance;
}

// Other hands may be on it, so it goes by the difference, but for a choice.
void Board::set(ParamId id, double value) {
  const ParamSpec& row = rig().params().spec(id);
  const float goal = row.admit(value);
  if (is_building()) {
    send(Release{id});
    pulled_.push_back({id, goal});
  } else if (row.kind == Kind::choice) {
    send(SetValue{id, goal});
  } else {
    send(Nudge{id, goal - this->value(id)});
  }
}

void Board::reset(ParamId id) {
  if (!is_building()) return send(Release{id});
  if (const ParamSpec& row = rig().params().spec(id); row.path != "bone.*.length")
    set(id, row.default_value);
}

bool Board::edit(const std::function<void(RigText&)>& change) {
  return attempt([&] {
    if (const char* reason = hindrance()) throw Error(reason, "");
    workbench_->edit(change, gesture_);
  });
}

void Board::undo(bool again) {
  if (!is_building() &&
      (frame_.tape.present || !(again ? workbench_->can_redo() : workbench_->can_undo())))
    return tell(
        {"Ctrl-Z is for the Build page and for keys; Backspace takes a layer off an overdub"});
  if (const char* reason = hindrance()) return tell({reason, true});
  again ? workbench_->redo() : workbench_->undo();
  grips_.clear();
}

void Board::learn(const std::string& wish) {
  if (!wish.empty() && has_nowhere_to_keep()) return;
  learning_ = wish == learning_ || !performance().learner().can_learn(wish) ? "" : wish;
  performance().learner().want(learning_.empty() ? std::vector<std::string>{}
                                                 : std::vector{learning_});
}

void Board::do_chores() {
  for (const std::function<void()>& work : std::exchange(chores_, {})) attempt(work);
}

bool Board::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    tell({error.what(), true});
    return false;
  }
}

void Board::tell(Bulletin::Item item) {
  news_ = std::move(item);
  news_until_ = std::chrono::steady_clock::now() + std::chrono::seconds(news_.is_trouble ? 12 : 5);
}

const Bulletin::Item* Board::news() const noexcept {
  return std::chrono::steady_clock::now() < news_until_ ? &news_ : nullptr;
}

}  // namespace animac
