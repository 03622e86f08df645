#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace animac {

// Messages for the performer during a show. Any thread but the audio one may use it.
class MessageQueue {
 public:
  struct Item {
    std::string text;
    bool is_warning = false;
    bool is_report = false;
  };

  void info(std::string text) { post({std::move(text)}); }
  void warn(std::string text) { post({std::move(text), true}); }
  // What became of a recording, which must still be there to read once the show is over.
  void report(std::string text, bool is_warning = false) {
    post({std::move(text), is_warning, true});
  }

  // Removes and returns the oldest message.
  std::optional<Item> take() {
    const std::scoped_lock lock(mutex_);
    return pop(previewed_.empty() ? items_ : previewed_);
  }

  // The same, for a view that leaves no text behind: a report is kept for `take` as well.
  std::optional<Item> preview() {
    const std::scoped_lock lock(mutex_);
    std::optional<Item> item = pop(items_);
    if (item && item->is_report) previewed_.push_back(*item);
    return item;
  }

 private:
  static std::optional<Item> pop(std::deque<Item>& items) {
    if (items.empty()) return std::nullopt;
    Item item = std::move(items.front());
    items.pop_front();
    return item;
  }

  void post(Item item) {
    constexpr std::size_t most_kept = 100;
    const std::scoped_lock lock(mutex_);
    if (items_.size() == most_kept) items_.pop_front();
    items_.push_back(std::move(item));
  }

  std::mutex mutex_;
  std::deque<Item> items_, previewed_;
};

}  // namespace animac
