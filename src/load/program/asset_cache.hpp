#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace animac {

// A cache of weak pointers: an asset stays while something else holds it. So a reload rereads no
// file, and nothing is kept that no program uses. For any thread but the audio one.
template <class Key, class Asset>
class AssetCache {
 public:
  // `make` returns the asset, or throws.
  std::shared_ptr<const Asset> find(const Key& key, const auto& make) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = assets_.find(key); known != assets_.end()) {
      if (auto asset = known->second.lock()) return asset;
    }
    std::erase_if(assets_, [](const auto& entry) { return entry.second.expired(); });
    auto asset = std::make_shared<const Asset>(make());
    assets_.insert_or_assign(key, asset);
    return asset;
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<const Asset>> assets_;
};

}  // namespace animac
