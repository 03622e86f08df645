#include "platform/app_bundle.hpp"

#ifdef __APPLE__
#include <objc/message.h>
#include <objc/runtime.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "platform/executables.hpp"
#endif

namespace animac {

#ifdef __APPLE__

namespace {

// Empty outside a bundle.
std::filesystem::path bundle_contents() {
  const std::filesystem::path folder = executable_path().parent_path();
  return folder.filename() == "MacOS" ? folder.parent_path() : std::filesystem::path();
}

// Objective-C's [receiver selector:arguments...], which does nothing to a null receiver.
template <class Result = id, class... Arguments>
Result send_message(void* receiver, const char* selector, Arguments... arguments) {
  return reinterpret_cast<Result (*)(void*, SEL, Arguments...)>(objc_msgSend)(
      receiver, sel_registerName(selector), arguments...);
}

}  // namespace

void use_bundled_data() {
  const std::filesystem::path contents = bundle_contents();
  if (contents.empty()) return;
  setenv("FONTCONFIG_FILE", (contents / "Resources/fonts.conf").c_str(), 0);
  setenv("TERMINFO_DIRS", "/usr/share/terminfo", 0);
}

bool adopt_finder_launch() {
  constexpr pid_t launchd = 1;
  if (getppid() != launchd || bundle_contents().empty()) return false;
  std::error_code stays;
  if (const char* home = std::getenv("HOME")) std::filesystem::current_path(home, stays);
  const char* path = std::getenv("PATH");
  const std::string folders = path != nullptr ? path : "/usr/bin:/bin";
  setenv("PATH", (folders + ":/opt/homebrew/bin:/usr/local/bin").c_str(), 1);
  return true;
}

void hide_arguments_from_cocoa() {
  const auto text = [](const char* words) {
    return send_message(objc_getClass("NSString"), "stringWithUTF8String:", words);
  };
  id pool = send_message(objc_getClass("NSAutoreleasePool"), "new");
  id setting =
      send_message(objc_getClass("NSDictionary"), "dictionaryWithObject:forKey:", text("NO"),
                   text("NSTreatUnknownArgumentsAsOpen"));
  send_message<void>(send_message(objc_getClass("NSUserDefaults"), "standardUserDefaults"),
                     "registerDefaults:", setting);
  send_message<void>(pool, "drain");
}

#else

void use_bundled_data() {}
bool adopt_finder_launch() { return false; }
void hide_arguments_from_cocoa() {}

#endif

}  // namespace animac
