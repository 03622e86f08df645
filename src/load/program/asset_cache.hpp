#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace animac {

// Finds what has been made before, for as long as something else still holds it. So a reload
// reads no file again, and nothing is kept that no act can use. Any thread but the audio one.
template <class Key, class Thing>
class Shelf {
 public:
  // `make` gives a Thing, or throws.
  std::shared_ptr<const Thing> find(const Key& key, const auto& make) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = things_.find(key); known != things_.end()) {
      if (auto thing = known->second.lock()) return thing;
    }
    std::erase_if(things_, [](const auto& entry) { return entry.second.expired(); });
    auto thing = std::make_shared<const Thing>(make());
    things_.insert_or_assign(key, thing);
    return thing;
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<const Thing>> things_;
};

}  // namespace animac
