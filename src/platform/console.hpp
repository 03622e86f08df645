#pragma once

#include <chrono>
#include <string>

namespace animac {

// Whether animac is in the foreground of an interactive terminal that can show a picture.
bool has_terminal();

// Adopts the user's character set, and returns whether it is UTF-8. Number formatting is unchanged.
bool adopt_user_charset();

// How many columns a character takes, or -1 if it cannot be shown.
int character_width(wchar_t character);

// Between these two calls, a crash or `abandon_terminal` restores the terminal's saved state.
void save_terminal_state();
void discard_terminal_state();

// Makes Ctrl-S an ordinary key, so that it cannot freeze the picture.
void disable_flow_control();

// For a process that is about to end abruptly: tries to restore the terminal and print
// `message`, but waits only a moment.
void abandon_terminal(std::string message);
bool is_terminal_abandoned() noexcept;  // so that nothing more is drawn

// Ends the process with `status` if it has not ended by then, as when it is stuck writing to a
// terminal that no one reads. It leaves the terminal first.
void exit_within(std::chrono::milliseconds grace, int status, std::string message);

}  // namespace animac
