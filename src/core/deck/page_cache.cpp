#include "core/deck/page_cache.hpp"

namespace animac {

void PageCache::collect() noexcept ANIMAC_NONBLOCKING {
  for (Message answer{}; answers_.pop({&answer, 1}) == 1;) {
    for (Slot& slot : slots_) {
      if (slot.number != answer.number || slot.state < State::ready) continue;
      slot.state = answer.slot == none ? State::stale : State::free;
    }
    if (answer.slot != none) slots_[answer.slot].state = State::ready;
  }
}

void PageCache::request_pages(std::span<const std::int64_t> numbers) noexcept ANIMAC_NONBLOCKING {
  constexpr int most_asked = 4;  // so that a jump does not wait behind stale requests
  auto asked = std::ranges::count(slots_, State::asked, &Slot::state);
  for (const std::int64_t number : numbers) {
    const auto has_it = [&](const Slot& slot) {
      return slot.number == number && (slot.state == State::asked || slot.state == State::ready);
    };
    const auto is_spare = [&](const Slot& slot) {
      return slot.state == State::free ||
             (slot.state != State::asked && std::ranges::count(numbers, slot.number) == 0);
    };
    if (std::ranges::any_of(slots_, has_it)) continue;
    const std::size_t spare = std::ranges::find_if(slots_, is_spare) - slots_.begin();
    if (spare == none || ++asked > most_asked) return;
    slots_[spare] = {State::asked, number};
    requests_.push({spare, number});
  }
}

const Page* PageCache::find(std::int64_t number) const noexcept {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].number == number && slots_[i].state >= State::ready) return &pages_[i];
  }
  return nullptr;
}

void PageCache::serve(const std::function<void(Page&)>& fill) {
  for (const Message* request = nullptr; answers_.room() > 0 && (request = requests_.front());) {
    pages_[request->slot].number = request->number;
    fill(pages_[request->slot]);
    answers_.push(*request);
    requests_.pop();
  }
}

}  // namespace animac
