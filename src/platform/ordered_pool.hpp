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

// Has several threads work on jobs, and gives the jobs back in the order in which they came. They
// are also begun in that order, so one may wait for an earlier one. Not for the audio thread.
//
// One thread owns the line. It is hand 0, and works whenever it would otherwise wait.
template <class Job>
class AssemblyLine {
 public:
  using Work = std::function<void(Job&, std::size_t hand)>;

  // The `room` jobs are made from `arguments`, and are used again and again.
  template <class... Arguments>
  AssemblyLine(std::size_t hands, std::size_t room, Work work, const Arguments&... arguments)
      : work_(std::move(work)) {
    for (std::size_t i = 0; i < room; ++i) places_.emplace_back(arguments...);
    threads_.reserve(hands);
    for (std::size_t hand = 1; hand < hands; ++hand) {
      try {
        threads_.emplace_back([this, hand] { serve(hand); });
      } catch (const std::system_error&) {
        break;  // fewer hands are only slower
      }
    }
  }

  // Jobs that have not begun are dropped.
  ~AssemblyLine() {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
    }
    submitted_more_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  bool is_empty() const noexcept { return submitted_ == retired_; }
  bool is_full() const noexcept { return submitted_ - retired_ == places_.size(); }

  // The job to fill in and then `submit`. The line must not be full.
  Job& next() noexcept { return place(submitted_).job; }

  void submit() {
    {
      const std::scoped_lock lock(mutex_);
      place(submitted_++).done = false;
    }
    submitted_more_.notify_one();
  }

  // The oldest job, once it is done, or what its work threw. Valid until the next call of `next`.
  Job& retire() {
    Place& oldest = place(retired_++);
    std::unique_lock lock(mutex_);
    while (!oldest.done) begun_ < submitted_ ? work_on_one(lock, 0) : finished_more_.wait(lock);
    if (oldest.fault) std::rethrow_exception(std::exchange(oldest.fault, nullptr));
    return oldest.job;
  }

 private:
  struct Place {
    template <class... Arguments>
    explicit Place(const Arguments&... arguments) : job(arguments...) {}

    Job job;
    bool done = false;
    std::exception_ptr fault;
  };

  Place& place(std::size_t number) noexcept { return places_[number % places_.size()]; }

  void serve(std::size_t hand) {
    std::unique_lock lock(mutex_);
    while (!closing_) begun_ < submitted_ ? work_on_one(lock, hand) : submitted_more_.wait(lock);
  }

  void work_on_one(std::unique_lock<std::mutex>& lock, std::size_t hand) {
    Place& mine = place(begun_++);
    lock.unlock();
    try {
      work_(mine.job, hand);
    } catch (...) {
      mine.fault = std::current_exception();
    }
    lock.lock();
    mine.done = true;
    finished_more_.notify_one();
  }

  Work work_;
  std::deque<Place> places_;
  std::mutex mutex_;
  std::condition_variable submitted_more_, finished_more_;
  std::size_t submitted_ = 0, begun_ = 0, retired_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace animac
