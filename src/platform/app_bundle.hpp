#pragma once

// What the program needs as animac.app on macOS. Elsewhere these do nothing.
namespace animac {

// Points the bundled libraries at data that a Mac without Homebrew has. Call before any thread
// starts.
void use_bundled_data();

// Whether the Finder or the Dock started this process. If so it is given what a shell would give:
// the home folder to work in, and Homebrew's ffmpeg on the PATH.
bool adopt_finder_launch();

// Cocoa would otherwise pass each word of the command line to the window, as a file to open.
void hide_arguments_from_cocoa();

}  // namespace animac
