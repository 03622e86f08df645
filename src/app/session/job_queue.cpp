#include "app/session/job_queue.hpp"

#include <utility>

namespace animac {

void JobQueue::add(std::string title, Work work) {
  jobs_.push_back({std::move(title), std::move(work)});
  if (jobs_.size() == 1) start();
}

void JobQueue::start() {
  began_ = Clock::now();
  running_ = std::async(std::launch::async, std::move(jobs_.front().work));
}

void JobQueue::service() {
  std::erase_if(cancelled_, [](const std::future<Finish>& job) { return is_ready(job); });
  if (!is_ready(running_)) return;
  std::future<Finish> done = std::exchange(running_, {});
  jobs_.pop_front();
  if (!jobs_.empty()) start();
  done.get()();
}

void JobQueue::cancel() {
  if (running_.valid()) cancelled_.push_back(std::exchange(running_, {}));
  jobs_.clear();
}

}  // namespace animac
