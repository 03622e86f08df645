#pragma once

#include <string>
#include <string_view>

#include "ui/controls/theme.hpp"

namespace animac {

// User text goes through these, so that % and ## in it are not interpreted.
void write(std::string_view text, ImU32 colour = palette::text);
void write_wrapped(std::string_view text, ImU32 colour = palette::faint);
// `align` is 0 for the left edge at `place`, 1 for the right. It is centred from top to bottom.
void write_at(ImVec2 place, std::string_view text, ImU32 colour, float align = 0,
              ImFont* font = nullptr);
// The same from the left, cut short with an ellipsis if it is wider than this.
void write_within(ImVec2 place, float width, std::string_view text, ImU32 colour,
                  ImFont* font = nullptr);
float text_width(std::string_view text, ImFont* font = nullptr);
// The text as `write_within` shows it.
std::string elided(std::string_view text, float width, ImFont* font = nullptr);
void heading(std::string_view text);
void tooltip(std::string_view text);  // for the last item, while the pointer rests on it

}  // namespace animac
