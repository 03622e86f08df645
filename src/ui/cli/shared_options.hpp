#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "ui/cli/commands.hpp"
#include "platform/message_queue.hpp"
#include "tape/stream/tape_request.hpp"

namespace animac {

// RIG, --set and --map. RIG may be left out if `request` already names one.
std::vector<Option> act_options(ActRequest& request);

// Those with --script, --tape and --arm. RIG may be left out until `check_figure`.
std::vector<Option> figure_options(ActRequest& request);
void check_figure(const TapeRequest& request);  // throws UsageError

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

// Loads the act for that time, and prints its warnings. A time before its tape is put forward.
Act load_and_warn(TapeRequest& request, AccompanimentRequest& accompaniment, double& time_s);

// --midi-file and --sound.
std::vector<Option> accompaniment_options(AccompanimentRequest& request);

// To standard error.
void print_warnings(std::span<const Diagnostic> warnings);

void print_trouble(Bulletin& bulletin);

// To standard output. Throws Error if it cannot be written.
void print(std::string_view bytes);

}  // namespace animac
