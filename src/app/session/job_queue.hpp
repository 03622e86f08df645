#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <future>
#include <string>
#include <vector>

namespace animac {

// Slow work that a view asks for, done in order on another thread. For one thread at a time.
class JobQueue {
 public:
  // Work shares nothing with the view. What it returns is run by `service`, and may use anything.
  using Finish = std::function<void()>;
  using Work = std::function<Finish()>;

  // `title` tells the user what is going on.
  void add(std::string title, Work work);

  // Finishes a job that is ready, and starts the next. Throws what either of its parts throws.
  void service();

  // No job will be finished. One that has begun runs on to its end unseen.
  void cancel();

  bool is_busy() const noexcept { return !jobs_.empty(); }
  // Of the current job.
  const std::string& title() const { return jobs_.front().title; }
  double elapsed_s() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  struct Job {
    std::string title;
    Work work;
  };

  void start();

  std::deque<Job> jobs_;
  std::future<Finish> running_;  // the first of them
  Clock::time_point began_;
  std::vector<std::future<Finish>> cancelled_;
};

template <class Result>
bool is_ready(const std::future<Result>& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace animac
