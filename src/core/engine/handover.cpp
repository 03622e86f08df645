#include "core/engine/handover.hpp"

#include <utility>

namespace animac {

void Handover::reset(std::shared_ptr<ProgramInstance> first) {
  remember(*first);
  offered_ = nullptr;
  standing_ = 0;
  confirm(*first, nullptr);
  leaving_.reset();
  cued_.reset();
  instances_.clear();
  instances_.push_back(std::move(first));
}

void Handover::free_finished() {
  const ProgramInstance* drawn = drawn_;
  const ProgramInstance* leaving = drawn_leaving_;  // which is no older, as it is stored first
  collect_cue();
  for (; instances_.front().get() != drawn; instances_.pop_front()) {
    if (instances_.front().get() == leaving) leaving_ = instances_.front();
  }
  if (leaving_.get() != leaving) leaving_.reset();
}

const std::shared_ptr<ProgramInstance>& Handover::playing() {
  free_finished();
  return instances_.front();
}

const std::shared_ptr<ProgramInstance>& Handover::leaving() {
  free_finished();
  return leaving_;
}

const ProgramInstance& Handover::newest() {
  collect_cue();
  return *instances_.back();
}

const ProgramInstance& Handover::last_taken() {
  free_finished();
  return *instances_[instances_.size() - (has_offer() ? 2 : 1)];
}

std::shared_ptr<const Program> Handover::program_of(std::uint32_t generation) const {
  for (const auto& [known, program] : history_) {
    if (known == generation) return program;
  }
  return leaving_ && leaving_->generation() == generation ? leaving_->shared_program() : nullptr;
}

std::shared_ptr<ProgramInstance> Handover::withdraw() {
  if (take() == nullptr) return nullptr;
  std::shared_ptr<ProgramInstance> withdrawn = std::move(instances_.back());
  instances_.pop_back();
  return withdrawn;
}

void Handover::offer(std::shared_ptr<ProgramInstance> instance) {
  remember(*instance);
  offer_fades_ = instance->fades_in();
  offered_ = instances_.emplace_back(std::move(instance)).get();
}

void Handover::collect_cue() {
  if (cued_ && standing_ == 0) instances_.push_back(std::exchange(cued_, nullptr));
}

std::shared_ptr<ProgramInstance> Handover::withdraw_cue() {
  if (standing_.exchange(0) != 0) return std::exchange(cued_, nullptr);
  collect_cue();
  return nullptr;
}

void Handover::cue(std::shared_ptr<ProgramInstance> instance, const Cue& cue) {
  remember(*instance);
  cues_ = std::max(cues_ + 1, 1U);
  posted_.draft() = {cue, instance.get(), instances_.back()->generation(), cues_};
  posted_.publish();
  cued_ = std::move(instance);
  standing_ = cues_;
}

const Handover::PostedCue* Handover::standing_cue() noexcept {
  const std::uint32_t serial = standing_;
  const PostedCue& posted = posted_.latest();
  return serial != 0 && posted.serial == serial ? &posted : nullptr;
}

bool Handover::claim(const PostedCue& posted) noexcept {
  std::uint32_t serial = posted.serial;
  return standing_.compare_exchange_strong(serial, 0);
}

void Handover::remember(const ProgramInstance& instance) {
  constexpr std::size_t programs_kept = 32;  // for a recording that lags behind
  if (program_of(instance.generation())) return;
  history_.emplace_front(instance.generation(), instance.shared_program());
  history_.resize(std::min(history_.size(), programs_kept));
}

}  // namespace animac
