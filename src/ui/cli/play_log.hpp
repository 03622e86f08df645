#pragma once

#include "app/live/live_host.hpp"

namespace animac {

// What `play` says in lines of text. Unlike `print` these cannot fail: losing a line is no reason
// to stop a show.
void say(std::FILE* stream, std::string_view line);
void say(const Bulletin::Item& item);
void say_started(Performance& performance);
void say_summary(Performance& performance, bool has_midi);

// Until the end, or until it is interrupted.
void narrate(Performance& performance, const std::function<bool()>& is_interrupted);

}  // namespace animac
