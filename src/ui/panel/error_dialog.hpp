#pragma once

namespace animac {

// Shows an error in a window of its own, with a button to quit and one for any `offer`. Returns
// whether that was taken. Call only while no other window is open. Throws Error with no display.
bool show_error_dialog(const char* message, const char* offer = nullptr);

}  // namespace animac
