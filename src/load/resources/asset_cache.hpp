#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace animac {

// A cache of weak pointers: an asset stays while something else holds it. So a reload rereads no
// file, and nothing is kept that no program uses.
class AssetCache {
 public:
  using Asset = std::shared_ptr<const void>;
  using Make = std::function<Asset()>;  // may throw

  Asset find(const std::string& key, const Make& make) {
    if (const auto known = assets_.find(key); known != assets_.end()) {
      if (Asset asset = known->second.lock()) return asset;
    }
    std::erase_if(assets_, [](const auto& entry) { return entry.second.expired(); });
    Asset asset = make();
    assets_.insert_or_assign(key, asset);
    return asset;
  }

 private:
  std::map<std::string, std::weak_ptr<const void>> assets_;
};

}  // namespace animac
