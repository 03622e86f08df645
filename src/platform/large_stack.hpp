#pragma once

#include <functional>

namespace animac {

// Runs `work` to its end on a thread with 8 MB of stack, for which the readers' limits on nesting
// were set. A host's thread has 1 MB on Windows, and may have half of that on macOS. Throws what
// `work` throws, or system_error.
void run_with_large_stack(const std::function<void()>& work);

}  // namespace animac
