#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace animac {

// What the performer should be told during a show. Any thread but the audio one may use it.
class Bulletin {
 public:
  struct Item {
    std::string text;
    bool is_trouble = false;
  };

  void tell(std::string text) { post({std::move(text)}); }
  void warn(std::string text) { post({std::move(text), true}); }

  // The oldest that has not been taken.
  std::optional<Item> take() {
    const std::scoped_lock lock(mutex_);
    if (items_.empty()) return std::nullopt;
    Item item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

 private:
  void post(Item item) {
    constexpr std::size_t most_kept = 100;
    const std::scoped_lock lock(mutex_);
    if (items_.size() == most_kept) items_.pop_front();
    items_.push_back(std::move(item));
  }

  std::mutex mutex_;
  std::deque<Item> items_;
};

}  // namespace animac
