#include "core/engine/handover.hpp"

#include <utility>

namespace animac {

void Handover::reset(std::shared_ptr<ProgramInstance> first) {
  remember(*first);
  offered_ = nullptr;
  drawn_ = first.get();
  instances_.clear();
  instances_.push_back(std::move(first));
}

const std::shared_ptr<ProgramInstance>& Handover::playing() {
  const ProgramInstance* drawn = drawn_;
  while (instances_.front().get() != drawn) instances_.pop_front();
  return instances_.front();
}

std::shared_ptr<const Program> Handover::program_of(std::uint32_t generation) const {
  for (const auto& [known, program] : history_) {
    if (known == generation) return program;
  }
  return nullptr;
}

std::shared_ptr<ProgramInstance> Handover::withdraw() {
  playing();
  if (take() == nullptr) return nullptr;
  std::shared_ptr<ProgramInstance> withdrawn = std::move(instances_.back());
  instances_.pop_back();
  return withdrawn;
}

void Handover::offer(std::shared_ptr<ProgramInstance> instance) {
  remember(*instance);
  offered_ = instances_.emplace_back(std::move(instance)).get();
}

void Handover::remember(const ProgramInstance& instance) {
  constexpr std::size_t programs_kept = 32;  // for a recording that lags behind
  if (program_of(instance.generation())) return;
  history_.emplace_front(instance.generation(), instance.shared_program());
  history_.resize(std::min(history_.size(), programs_kept));
}

}  // namespace animac
