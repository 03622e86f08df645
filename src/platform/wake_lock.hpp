#pragma once

#include <memory>

namespace animac {

class ChildProcess;

// Keeps the computer from sleeping for as long as it lives, and no longer than the process does,
// however that ends. Make it before opening sockets and devices, which its helper would inherit.
class WakeLock {
 public:
  WakeLock();
  ~WakeLock();
  WakeLock(const WakeLock&) = delete;
  WakeLock& operator=(const WakeLock&) = delete;

  // A refusal takes a moment to be detected.
  bool is_held();

 private:
  std::unique_ptr<ChildProcess> helper_;
};

}  // namespace animac
