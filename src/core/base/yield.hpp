#pragma once

namespace animac {

// Long work on the audio thread calls this every few microseconds. The call may suspend the work
// until a later callback, and has no other effect. The default one does nothing.
class Yield {
 public:
  class Scheduler {
   public:
    virtual void yield() noexcept = 0;

   protected:
    ~Scheduler() = default;
  };

  Yield() = default;
  explicit Yield(Scheduler& scheduler) noexcept : scheduler_(&scheduler) {}

  void operator()() const noexcept {
    if (scheduler_ != nullptr) scheduler_->yield();
  }

 private:
  Scheduler* scheduler_ = nullptr;
};

}  // namespace animac
