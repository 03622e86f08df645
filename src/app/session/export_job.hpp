#pragma once

#include <atomic>
#include <chrono>
#include <future>

#include "app/render/render.hpp"

namespace animac {

// A render beside the show, on threads of its own that give way to it. The file appears whole or
// not at all.
class ExportJob {
 public:
  explicit ExportJob(RenderRequest request);
  // Cancels it, and waits.
  ~ExportJob() { cancel(); }
  ExportJob(const ExportJob&) = delete;
  ExportJob& operator=(const ExportJob&) = delete;

  const std::string& file() const noexcept { return file_; }
  double progress() const noexcept { return progress_; }  // from 0 to 1
  std::optional<double> seconds_left() const;             // once it can be guessed
  void cancel() noexcept { is_cancelled_ = true; }

  struct Outcome {
    enum class Kind { written, cancelled, failed };
    Kind kind;
    std::string text;  // the error, or any warnings
  };
  // Null while it runs.
  const Outcome* outcome() const;

 private:
  using Clock = std::chrono::steady_clock;

  Outcome run(RenderRequest request);

  const std::string file_;
  const Clock::time_point began_ = Clock::now();
  std::atomic<double> progress_{0};
  std::atomic<bool> is_cancelled_{false};
  std::shared_future<Outcome> outcome_;
};

}  // namespace animac
