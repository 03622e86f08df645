#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace animac {

// Where an error is. Lines and columns count from 1, as editors do; 0 is unknown.
struct SourceLocation {
  std::string file;
  int line = 0;
  int column = 0;
};

// A message for the user, in their words and units.
struct Diagnostic {
  SourceLocation place;
  std::string what;
  std::string remedy;
};

// "file:line:col: what, remedy", omitting any unknown part. Safe to print on a terminal.
std::string to_string(const Diagnostic& diagnostic);

// An error in a file, a device or the machine. animac exits with status 1.
class Error : public std::runtime_error {
 public:
  Error(std::string what, std::string remedy);
  Error(SourceLocation place, std::string what, std::string remedy);
  // Several errors at once: `what()` has a line for each.
  explicit Error(const std::vector<Diagnostic>& errors);
};

// Misuse of a command. animac exits with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace animac
