#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace animac {

// A thread pool that returns jobs in the order they were submitted. Jobs also start in that order,
// so one may wait for an earlier one. Not for the audio thread.
// One thread owns the pool. It is thread 0, and runs jobs whenever it would otherwise wait.
template <class Job>
class OrderedPool {
 public:
  using Work = std::function<void(Job&, std::size_t thread_index)>;

  // Constructs `room` jobs from `arguments`, and reuses them.
  template <class... Arguments>
  OrderedPool(std::size_t thread_count, std::size_t room, Work work, const Arguments&... arguments)
      : work_(std::move(work)) {
    for (std::size_t i = 0; i < room; ++i) slots_.emplace_back(arguments...);
    threads_.reserve(thread_count);
    for (std::size_t thread_index = 1; thread_index < thread_count; ++thread_index) {
      try {
        threads_.emplace_back([this, thread_index] { serve(thread_index); });
      } catch (const std::system_error&) {
        break;  // fewer threads are only slower
      }
    }
  }

  // Jobs that have not begun are dropped.
  ~OrderedPool() {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
    }
    submitted_more_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  bool is_empty() const noexcept { return submitted_ == retired_; }
  bool is_full() const noexcept { return submitted_ - retired_ == slots_.size(); }

  // The job to fill in and then `submit`. The pool must not be full.
  Job& next() noexcept { return slot(submitted_).job; }

  void submit() {
    {
      const std::scoped_lock lock(mutex_);
      slot(submitted_++).done = false;
    }
    submitted_more_.notify_one();
  }

  // Waits for the oldest job and returns it, or rethrows its exception. Valid until the next call
  // of `next`.
  Job& retire() {
    Slot& oldest = slot(retired_++);
    std::unique_lock lock(mutex_);
    while (!oldest.done) begun_ < submitted_ ? work_on_one(lock, 0) : finished_more_.wait(lock);
    if (oldest.error) std::rethrow_exception(std::exchange(oldest.error, nullptr));
    return oldest.job;
  }

 private:
  struct Slot {
    template <class... Arguments>
    explicit Slot(const Arguments&... arguments) : job(arguments...) {}

    Job job;
    bool done = false;
    std::exception_ptr error;
  };

  Slot& slot(std::size_t number) noexcept { return slots_[number % slots_.size()]; }

  void serve(std::size_t thread_index) {
    std::unique_lock lock(mutex_);
    while (!closing_)
      begun_ < submitted_ ? work_on_one(lock, thread_index) : submitted_more_.wait(lock);
  }

  void work_on_one(std::unique_lock<std::mutex>& lock, std::size_t thread_index) {
    Slot& mine = slot(begun_++);
    lock.unlock();
    try {
      work_(mine.job, thread_index);
    } catch (...) {
      mine.error = std::current_exception();
    }
    lock.lock();
    mine.done = true;
    finished_more_.notify_one();
  }

  Work work_;
  std::deque<Slot> slots_;
  std::mutex mutex_;
  std::condition_variable submitted_more_, finished_more_;
  std::size_t submitted_ = 0, begun_ = 0, retired_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace animac
