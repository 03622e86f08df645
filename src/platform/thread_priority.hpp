#pragma once

namespace animac {

// For long work that must leave the cores to a show. It cannot be undone. On Linux, the threads and
// processes that this thread goes on to start inherit it.
void lower_thread_priority() noexcept;

}  // namespace animac
