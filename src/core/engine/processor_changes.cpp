// How the processor goes from one program to another: by an edit, a cut or a transition.

#include <utility>

#include "core/engine/processor.hpp"

namespace animac {

std::shared_ptr<ProgramInstance> Processor::offer(Program program, ProgramChangeKind change) {
  handover_.withdraw_cue();
  std::shared_ptr<Piece> piece =
      change == ProgramChangeKind::edit ? handover_.newest().piece_ : nullptr;
  // A state that has yet to be restored is not to be lost.
  const ProgramInstance& playing = *handover_.playing();
  const ProgramInstance& newest = handover_.newest();
  const std::optional<ProcessorState> restored =
      &newest != &playing ? newest.restored_ : std::nullopt;
  auto instance = std::make_shared<ProgramInstance>(
      std::make_shared<const Program>(std::move(program)), setup_, engine_->ports(),
      generations_ + 1, restored.value_or(ProcessorState{}), std::move(piece));
  ++generations_;
  instance->restored_ = restored;
  offer(instance, change, {});
  return instance;
}

std::shared_ptr<ProgramInstance> Processor::make_instance(Program program,
                                                          std::shared_ptr<Piece> piece) {
  return std::make_shared<ProgramInstance>(std::make_shared<const Program>(std::move(program)),
                                           setup_, engine_->ports(), ++generations_,
                                           ProcessorState{}, std::move(piece));
}

void Processor::offer(std::shared_ptr<ProgramInstance> instance, ProgramChangeKind change,
                      Transition transition) {
  handover_.withdraw_cue();
  handover_.free_finished();
  const std::shared_ptr<ProgramInstance> withdrawn = handover_.withdraw();
  plan_offer(*instance, handover_.newest(), withdrawn.get(), change, transition);
  expect(*instance, instance->fades_in());
  handover_.offer(std::move(instance));
}

// An edit of an offer that was withdrawn arrives as that would have.
void Processor::plan_offer(ProgramInstance& instance, const ProgramInstance& follows,
                           const ProgramInstance* withdrawn, ProgramChangeKind change,
                           Transition transition) {
  if (withdrawn != nullptr && withdrawn->generation() != follows.generation()) {
    if (change == ProgramChangeKind::edit) transition = withdrawn->transition_;
    change = std::max(change, withdrawn->migration_.change);
  }
  if (ports_.deck != nullptr) transition = {};  // the tape has lanes for only one
  if (transition.fade_s > 0) engine_->allow_transitions();
  instance.migration_ = StateMigration(instance.program(), follows.program(), change);
  instance.transition_ = transition;
}

// A frame that is latched while neither cue stands would miss its bar line, so the slow work is
// done before, and the freeing after.
bool Processor::cue(std::shared_ptr<ProgramInstance> instance, const Cue& cue,
                    const ProgramInstance* replaced, std::shared_ptr<ProgramInstance> edit) {
  const ProgramInstance& taken = handover_.last_taken();
  const ProgramInstance& newest = handover_.newest();
  const std::uint32_t edit_follows = taken.generation();
  if (edit) {
    plan_offer(*edit, taken, &newest, ProgramChangeKind::edit, {});
    handover_.remember(*edit);
  }
  StateMigration migration;
  if (!cue.goes_back)
    migration = StateMigration(instance->program(), (edit ? *edit : newest).program(), cue.change);
  handover_.remember(*instance);
  const bool fades =
      cue.transition.fade_s > 0 || cue.on_fader || cue.taped_leaving != Leaving::none;
  if (fades) engine_->allow_transitions();
  expect(*instance, fades && !cue.goes_back);

  const std::shared_ptr<ProgramInstance> old_cue = handover_.withdraw_cue();
  if (!is_newest(newest) || replaced == &newest) return false;
  const std::shared_ptr<ProgramInstance> old_offer = edit ? handover_.withdraw() : nullptr;
  if (edit) {
    if (handover_.newest().generation() != edit_follows)  // an offer has just been taken
      plan_offer(*edit, handover_.newest(), old_offer.get(), ProgramChangeKind::edit, {});
    handover_.offer(std::move(edit));
  }
  if (!cue.goes_back) std::swap(instance->migration_, migration);
  handover_.cue(std::move(instance), cue);
  return true;
}

void Processor::expect(const ProgramInstance& coming, bool fades) noexcept {
  coming_cost_s_ = coming.cost_.seconds(coming.program().rig.rest());
  coming_fades_ = fades;
}

Workload Processor::workload() const noexcept {
  const Values& values = instance_->animator_.frame().values;
  const double own_s = instance_->cost_.seconds(values);
  Workload work{own_s, 0, values[param_id("clock.refresh")], engine_->reads_live_input()};
  if (leaving_ != nullptr && engine_->is_mixing()) {
    const double other_s = leaving_->cost_.seconds(leaving_->animator_.frame().values);
    work.playing_s = FrameCost::of_transition(own_s, other_s);
  }
  if (handover_.has_waiting()) {
    const double next_s = coming_cost_s_;
    work.coming_s = coming_fades_ ? FrameCost::of_transition(own_s, next_s) : next_s;
  }
  return work;
}

void Processor::take_offer() noexcept {
  if (is_fading() && crossfader_.progress() > 0 && handover_.has_fading_offer()) return;
  if (ProgramInstance* next = handover_.take()) install(*next, next->transition_, false);
}

// Where a transition has been hurried back, the piece that was arriving is the one to be dropped.
void Processor::install(ProgramInstance& next, const Transition& transition,
                        bool is_by_hand) noexcept {
  const bool is_edit = !next.restored_ && next.migration_.change == ProgramChangeKind::edit;
  if (!is_edit) due_cue_.reset();
  if (next.restored_ || !(transition.fade_s > 0 || is_by_hand)) {
    if (!is_edit) crossfader_.rest();
    return install(next, is_edit ? Leaving::unchanged : Leaving::none);
  }
  install(next,
          is_fading() && crossfader_.progress() < 0.5F ? Leaving::unchanged : Leaving::playing);
  crossfader_.begin(transition, is_by_hand);
}

void Processor::install(ProgramInstance& next, Leaving leaving) noexcept {
  close_frame();
  if (next.restored_) {
    engine_->jump_to(next.animator_.frame().end_s);
  } else {
    next.animator_.take_state_from(instance_->animator_, next.migration_);
  }
  if (next.generation() != instance_->generation()) last_generation_ = instance_->generation();
  if (leaving == Leaving::none) leaving_ = nullptr;
  if (leaving == Leaving::playing) {
    leaving_ = instance_;
    leaving_->animator_.set_leaving(true);
  }
  instance_ = &next;
  engine_->set_transition(nullptr, {});
  engine_->open_for(instance_->program().rig);
  engine_->set_profile(*instance_, profile_.latest());
}

bool Processor::is_due(const Cue& cue) const noexcept {
  constexpr double rounding_s = 1e-6;
  if (cue.reel) return ports_.deck != nullptr && ports_.deck->next_reel() == *cue.reel;
  const Animator& animator = instance_->animator_;
  return cue.after_s && animator.frame().end_s - animator.origin_s() + rounding_s >= *cue.after_s &&
         (!cue.on_bar || animator.next_frame_starts_bar());
}

// Returns how the transition that is under way must make room for whatever is waiting.
Crossfader::Hurry Processor::take_cue() noexcept {
  using Hurry = Crossfader::Hurry;
  const Handover::PostedCue* posted = handover_.standing_cue();
  FaderMove move = instance_->animator_.take_fader_move();
  if (leaving_ != nullptr) {  // whose map may be the only one with the fader
    if (const FaderMove other = leaving_->animator_.take_fader_move(); move.is_empty())
      move = other;
  }
  const bool awaits_fader = posted != nullptr && posted->cue.on_fader && !is_fading();
  crossfader_.move_fader(move, awaits_fader || (is_fading() && crossfader_.is_by_hand()));
  if (posted == nullptr || due_cue_ != posted->cue) due_cue_.reset();
  if (handover_.has_fading_offer()) return Hurry::to_nearer_end;
  if (posted == nullptr) return Hurry::no;

  const Cue& cue = posted->cue;
  // It may follow an edit that is being held, or that was offered since this frame began.
  if (posted->follows != instance_->generation() && is_due(cue)) take_offer();
  if (posted->follows != instance_->generation()) return Hurry::no;
  if (cue.goes_back) {
    if (leaving_ != posted->instance || !(cue.after_s || crossfader_.is_back_home()))
      return Hurry::no;
    if (crossfader_.progress() > 0 || !handover_.claim(*posted))
      return cue.after_s ? Hurry::back : Hurry::no;
    instance_ = std::exchange(leaving_, nullptr);
    instance_->animator_.set_leaving(false);
    last_generation_ = instance_->generation();
    crossfader_.rest();
    return Hurry::no;
  }

  const bool is_by_hand = awaits_fader && crossfader_.has_left_home();
  if (is_due(cue)) due_cue_ = cue;
  if (!is_by_hand && !due_cue_) return Hurry::no;
  if (is_fading() && crossfader_.progress() > 0 && cue.transition.fade_s > 0)
    return Hurry::to_nearer_end;
  if (!handover_.claim(*posted)) return Hurry::no;
  due_cue_.reset();
  cue.reel ? install(*posted->instance, cue.taped_leaving)
           : install(*posted->instance, cue.transition, is_by_hand);
  return Hurry::no;
}

void Processor::advance_pieces(Crossfader::Hurry hurry) noexcept {
  Animator& animator = instance_->animator_;
  if (is_fading()) {
    crossfader_.advance(animator.frame().end_s - animator.frame().start_s, hurry);
    if (crossfader_.progress() == 1) leaving_ = nullptr;
  }
  animator.advance(is_fading() ? &leaving_->animator_ : nullptr, crossfader_.progress(),
                   pacing_.yield);

  const LeavingFrame* taped = ports_.deck != nullptr ? ports_.deck->leaving() : nullptr;
  ProgramInstance* leaving = is_fading() || taped != nullptr ? leaving_ : nullptr;
  TransitionState transition;
  if (leaving != nullptr) {
    leaving->animator_.advance_behind(animator, pacing_.yield);
    transition = taped != nullptr ? taped->transition
                                  : TransitionState{crossfader_.kind(), crossfader_.progress(),
                                                    animator.shares_notes_with(leaving->animator_)};
  }
  engine_->set_transition(leaving, transition);
  PieceStatus& status = animator.piece_status();
  status = {status.time_s, leaving != nullptr, transition.kind, transition.progress,
            crossfader_.fader()};
}

// Controllers play both pieces, and so do the values that belong to the session.
void Processor::deliver_to_leaving(const Event& event, const ParamId* id,
                                   bool was_played) noexcept {
  const bool is_for_it = id == nullptr || event.generation == leaving_->generation() ||
                         (*id < spec::rig_rows.size() && !spec::rig_rows[*id].is_pose());
  if (is_for_it) leaving_->animator_.receive(event.action, time_at(event.sample), was_played);
}

}  // namespace animac
