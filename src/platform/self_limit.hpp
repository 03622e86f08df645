#pragma once

#include <cstddef>

namespace animac {

inline constexpr int out_of_memory_status = 90;
inline constexpr int out_of_time_status = 91;

// For a worker process: lowers its priority, and ends it with one of those statuses once it has
// used this much memory or processor time.
void limit_this_process(std::size_t most_bytes, double most_cpu_s);

}  // namespace animac
