#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "platform/message_queue.hpp"
#include "tape/stream/tape_request.hpp"
#include "ui/cli/commands.hpp"

namespace animac {

// RIG, --set and --map. RIG may be left out if `request` already names one.
std::vector<Option> program_options(ProgramRequest& request);

// The same plus --script, --tape and --arm. RIG is optional here; `check_source` checks it.
std::vector<Option> source_options(ProgramRequest& request);
void check_source(const TapeRequest& request);  // throws UsageError

// --record, --overwrite, --punch, --touch, --loop and --speed.
std::vector<Option> tape_options(TapeRequest& request);

// --rate, --channels, --scope, --start, --seconds and --slow.
std::vector<Option> signal_options(SignalRequest& request);

// --overwrite.
Option overwrite_option(bool& overwrite);

// --serial.
Option serial_option(std::vector<std::string>& ports);

// --time.
Option time_option(double& time_s);

std::vector<Option> joined(std::initializer_list<std::vector<Option>> groups);

// Loads the program for that time, and prints its warnings. A time before the tape's start is moved
// up to it.
Program load_and_warn(TapeRequest& request, BackingRequest& backing, double& time_s);

// --midi-file and --sound.
std::vector<Option> backing_options(BackingRequest& request);

// To standard error.
void print_warnings(std::span<const Diagnostic> warnings);

void print_queued_warnings(MessageQueue& messages);

// To standard output. Throws Error if it cannot be written.
void print(std::string_view bytes);

}  // namespace animac
