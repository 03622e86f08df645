#include "app/live/player.hpp"
#include "app/playback/saved_setup.hpp"
#include "load/formats/tracker_setup.hpp"
#include "ui/panel/desktop.hpp"

namespace animac::test {
namespace {

TEST_CASE("A tracker is set up and switched off in the window, and outlasts a change of set-up") {
  if (!Desktop::is_possible()) return;
  const Desktop desktop;
  const TempDir settings;
  setenv("XDG_CONFIG_HOME", settings.path().c_str(), 1);
  PlayRequest request = playing("stick");
  request.vmc = {"0"};
  PanelFixture user(desktop, request);
  const Trackers& trackers = user.model().host().trackers();
  const std::string address = trackers.status().at(0).address;
  user.click("Set-up");
  user.point_at(user.place("Apply").middle());
  user.keys({"click", "--repeat", "10", "--delay", "0", "5"});  // the wheel
  user.click("Tracker 1 Mirror");
  user.click("Tracker 1 Trunk");
  user.click("Tracker 1 Smoothing=Raw");
  user.click("Apply and keep");
  CHECK(load_saved_setup().vmc == trackers.flags());
  CHECK(trackers.flags() ==
        std::vector<std::string>{
            "0,mirror,only=head+left_arm+right_arm+left_leg+right_leg+face,smooth=0"});
  CHECK(trackers.status().at(0).address == address);
  user.click("Tracker 1");
  CHECK(user.app.config().play.vmc.empty());
  user.click("Tracker 1");
  CHECK((trackers.status().size() == 1 && trackers.setup(0).body.mirrors));
}

}  // namespace
}  // namespace animac::test
