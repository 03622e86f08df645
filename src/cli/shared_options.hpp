#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "cli/commands.hpp"
#include "show/accompaniment.hpp"
#include "show/load.hpp"

namespace animac {

// RIG, --set and --map. RIG may be left out if `request` already names one.
std::vector<Option> act_options(ActRequest& request);

// --rate, --channels, --scope, --start and --seconds.
std::vector<Option> signal_options(SignalRequest& request);

// --time.
Option time_option(double& time_s);

std::vector<Option> joined(std::initializer_list<std::vector<Option>> groups);

// Loads the act, and prints its warnings.
Act load_and_warn(const ActRequest& request, AccompanimentRequest& accompaniment);

// --midi-file and --sound.
std::vector<Option> accompaniment_options(AccompanimentRequest& request);

// To standard error.
void print_warnings(std::span<const Diagnostic> warnings);

// To standard output. Throws Error if it cannot be written.
void print(std::string_view bytes);

}  // namespace animac
