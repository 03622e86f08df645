#pragma once

#include <deque>
#include <utility>

namespace animac {

// The states that a document has been in.
template <class State>
class UndoHistory {
 public:
  static constexpr std::size_t max_undos = 200;

  explicit UndoHistory(State first) : current_(std::move(first)) {}

  const State& current() const noexcept { return current_; }
  const std::deque<State>& undone() const noexcept { return redo_; }

  // States with the same nonzero `group` are undone together.
  void push(State state, unsigned group = 0) {
    if (group == 0 || group != group_) undo_.push_back(current_);
    if (undo_.size() > max_undos) undo_.pop_front();
    current_ = std::move(state);
    redo_.clear();
    group_ = group;
  }

  bool can_undo() const noexcept { return !undo_.empty(); }
  bool can_redo() const noexcept { return !redo_.empty(); }
  void undo() { step(undo_, redo_); }
  void redo() { step(redo_, undo_); }

  // Replaces the current state, with nothing to undo.
  void amend(State state) { current_ = std::move(state); }

  // Replaces every state with what `change` makes of it.
  template <class Change>
  void transform(const Change& change) {
    current_ = change(current_);
    for (std::deque<State>* states : {&undo_, &redo_}) {
      for (State& state : *states) state = change(state);
    }
  }

  // Forgets all that was undone, and the earlier states that `is_unwanted`.
  template <class Predicate>
  void forget(const Predicate& is_unwanted) {
    std::erase_if(undo_, is_unwanted);
    redo_.clear();
  }

 private:
  void step(std::deque<State>& from, std::deque<State>& to) {
    if (from.empty()) return;
    to.push_back(std::exchange(current_, from.back()));
    from.pop_back();
    group_ = 0;
  }

  State current_;
  std::deque<State> undo_, redo_;
  unsigned group_ = 0;
};

}  // namespace animac
