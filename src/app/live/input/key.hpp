#pragma once

// A key code is its ASCII character, or one of these.
namespace animac::key {
inline constexpr int tab = '\t';
inline constexpr int enter = '\n';
inline constexpr int escape = 27;
inline constexpr int up = 0x100;
inline constexpr int down = 0x101;
inline constexpr int left = 0x102;
inline constexpr int right = 0x103;
inline constexpr int back_tab = 0x104;
inline constexpr int backspace = 0x105;
inline constexpr int page_up = 0x106;
inline constexpr int page_down = 0x107;
inline constexpr int f1 = 0x110;  // and on to F12
}  // namespace animac::key
