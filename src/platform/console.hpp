#pragma once

#include <chrono>
#include <string>

namespace animac {

// Whether someone is at a terminal that can show a picture, with this program in the foreground.
bool has_terminal();

// Takes on the user's character set, and says whether that is UTF-8. Numbers keep their points.
bool adopt_user_charset();

// How many columns a character takes, or -1 if it cannot be shown.
int character_width(wchar_t character);

// Between these two, a crash or `leave_terminal` puts the terminal back as it was at the first.
void save_terminal_state();
void discard_terminal_state();

// Makes Ctrl-S an ordinary key, so that it cannot freeze the picture.
void disable_flow_control();

// For a process that is about to end abruptly: tries to restore the terminal and print
// `last_words`, but waits only a moment.
void abandon_terminal(std::string message);
bool is_terminal_abandoned() noexcept;  // so that nothing more is drawn

// Ends the process with `status` if it has not ended by then, as when it is stuck writing to a
// terminal that no one reads. It leaves the terminal first.
void exit_within(std::chrono::milliseconds grace, int status, std::string message);

}  // namespace animac
