"""Installs the build in a temporary folder, moves that, and uses it as its user would."""

import array
import os
import pty
import re
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ANIMAC_BUILD_DIR", SOURCE / "build"))
CMAKE = os.environ.get("CMAKE", "cmake")

# The source tree has no rig of this name, so whatever finds it has looked in the installation.
ONLY_INSTALLED = "only-installed"


class Installed(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name).resolve()
        self.environment = {"HOME": str(self.home), "PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}
        self.prefix = self.home / "first"
        # By component, which leaves the build's record of a real installation as it is.
        for component in ("program", "library"):
            self.output(CMAKE, "--install", BUILD, "--prefix", self.prefix, "--component", component)
        rigs = self.prefix / "share/animac/rigs"
        shutil.copy(rigs / "boxer.toml", rigs / f"{ONLY_INSTALLED}.toml")
        self.move("moved here")

    def move(self, name):
        self.prefix = self.prefix.rename(self.home / name)
        self.animac = self.prefix / "bin/animac"

    def put_on_path(self, folder):
        self.environment["PATH"] = f"{folder}:{os.environ['PATH']}"

    def outcome(self, *words):
        return subprocess.run(words, cwd=self.home, env=self.environment, capture_output=True,
                              stdin=subprocess.DEVNULL, check=False)

    def output(self, *words):
        done = self.outcome(*words)
        self.assertEqual(done.returncode, 0, done.stderr.decode() + done.stdout.decode("latin-1")[-2000:])
        return done.stdout

    def need(self, program):
        if not shutil.which(program):
            print(f"SKIPPED: there is no {program}")
            self.skipTest(program)


class Program(Installed):
    def test_it_finds_its_rigs_however_it_is_started(self):
        boxer = self.output(BUILD / "animac", "pose", "boxer")
        links = self.home / "links"
        links.mkdir()
        (links / "figure").symlink_to(self.animac)
        for program in (self.animac, "moved here/bin/animac", links / "figure"):
            self.assertEqual(self.output(program, "pose", ONLY_INSTALLED), boxer)
        for folder, name in ((self.prefix / "bin", "animac"), (links, "figure")):
            self.put_on_path(folder)
            self.assertEqual(self.output(name, "pose", ONLY_INSTALLED), boxer)

    def test_every_shipped_file_has_all_that_it_needs(self):
        files = [path.relative_to(SOURCE) for path in (SOURCE / "rigs").rglob("*")
                 if path.suffix in (".toml", ".adl")]
        report = self.output(self.animac, "check", *(self.prefix / "share/animac" / f for f in files))
        self.assertEqual(report.count(b": ok"), len(files))

    def test_the_manual_has_every_page_that_the_readme_lists(self):
        docs = self.prefix / "share/doc/animac"
        pages = re.findall(r"docs/[\w.-]+", (docs / "README.md").read_text())
        self.assertIn("docs/start.md", pages)
        self.assertEqual([page for page in pages if not (docs / page).is_file()], [])

    def test_the_copyright_has_the_licence_and_credits_the_fonts(self):
        text = (self.prefix / "share/doc/animac/copyright").read_text()
        self.assertIn((SOURCE / "LICENSE").read_text(), text)
        self.assertIn("A. V. Hershey", text)
        self.assertIn("mocap.cs.cmu.edu", text)


class Library(Installed):
    def test_the_example_builds_by_find_package_and_finds_the_rigs(self):
        as_built = re.findall(
            r"^(?:CMAKE_(?:CXX_COMPILER|CXX_FLAGS|EXE_LINKER_FLAGS|GENERATOR|PREFIX_PATH)):\w+=.*",
            (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
        self.output(CMAKE, "-S", self.prefix / "share/doc/animac/examples", "-B", "out",
                    f"-Danimac_ROOT={self.prefix}", *(f"-D{entry}" for entry in as_built))
        self.output(CMAKE, "--build", "out")

        turn = self.output("out/turn", ONLY_INSTALLED)
        self.assertEqual(len(turn), 4 * 48000 * 3 * 4)
        first_frame = self.output(self.animac, "render", "boxer", "-o", "-", "--rate", "48000",
                                  "--seconds", "0.02", "--set=beam.hide=back", "--set=camera.yaw=0")
        self.assertGreater(max(array.array("f", first_frame)), 0.2)
        self.assertEqual(turn[:len(first_frame)], first_frame)

        self.move("moved again")
        self.environment["PATH"] = str(self.home)
        lost = self.outcome("out/turn", "dancer")
        self.assertEqual(lost.returncode, 1)
        self.assertIn(b"the shipped rigs are missing", lost.stderr)
        self.put_on_path(self.prefix / "bin")
        self.assertEqual(self.output("out/turn", ONLY_INSTALLED), turn)

        # A program may be shipped without the decoder.
        (self.home / "flat.ply").write_text(
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
            "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n")
        (self.home / "flat.toml").write_text("[[bone]]\nname = 'a'\nlength = 0.5\nart = 'flat.ply'\n")
        decoded = self.output("out/turn", "flat.toml")
        next(self.prefix.rglob("animac-decode")).unlink()
        self.assertEqual(self.output("out/turn", "flat.toml"), decoded)


class LibraryAlone(unittest.TestCase):
    """Only configures, with the program's packages hidden."""

    UNWANTED = r"portaudio|rtmidi|ncurses|sdl|imgui|liblo\b|-llo\b|serialport|alsa|asound|pipewire|pulse|jack|cli11"

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name)
        # A pkg-config that does not know them.
        self.pkg_config = self.home / "pkg-config"
        self.pkg_config.write_text(
            f"#!/bin/sh\necho \"$*\" | grep -qiE '{self.UNWANTED}' && exit 1\nexec pkg-config \"$@\"\n")
        self.pkg_config.chmod(0o755)

    def configure(self, source, *options):
        done = subprocess.run(
            [CMAKE, "-S", source, "-B", self.home / "out", "-G", "Unix Makefiles", "-DANIMAC_PROGRAM=OFF",
             f"-DPKG_CONFIG_EXECUTABLE={self.pkg_config}", "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON", *options],
            capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotRegex(done.stdout.lower().replace(str(self.home).lower(), ""), self.UNWANTED)

    def test_a_project_that_only_draws_links_no_device_or_screen_library(self):
        (self.home / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.22)\nproject(host CXX)\n"
            f'add_subdirectory("{SOURCE}" animac)\nadd_subdirectory("{SOURCE}/examples" examples)\n')
        self.configure(self.home)
        link = (self.home / "out/examples/CMakeFiles/turn.dir/link.txt").read_text().lower()
        self.assertIn("animac_core_engine", link)
        self.assertNotRegex(link, f"{self.UNWANTED}|animac_(devices|ui|screen)")

    def test_its_package_looks_only_for_what_it_links(self):
        self.configure(SOURCE)
        for build in (self.home / "out", BUILD):
            package = (build / "package/animacConfig.cmake").read_text().lower()
            self.assertIn("find_dependency(fmt)", package)
            self.assertNotRegex(package, self.UNWANTED)


class Manual(Installed):
    def helps(self, *words):
        """Each command's words, with its help."""
        text = self.output(self.animac, *words, "--help").decode()
        yield words, text
        for name in re.findall(r"^  (\w+)", text.partition("Subcommands:")[2], re.MULTILINE):
            yield from self.helps(*words, name)

    def test_each_command_has_a_section_with_all_of_its_help(self):
        self.need("mandoc")
        page = self.prefix / "share/man/man1/animac.1"
        complaints = self.outcome("mandoc", "-Tlint", "-Wwarning", page).stdout.decode().splitlines()
        self.assertEqual([line for line in complaints if "missing date" not in line], [])

        shown = re.sub(".\b", "", self.output("mandoc", "-Tutf8", "-Owidth=500", page).decode())
        _, *rest = re.split(r"^   animac (.*)\n", shown, flags=re.MULTILINE)
        sections = {"": shown, **dict(zip(rest[::2], rest[1::2]))}
        helps = {" ".join(words): text for words, text in self.helps()}
        self.assertIn("tape new", helps)
        self.assertEqual(sections.keys(), helps.keys())
        for command, text in helps.items():
            flags = set(re.findall(r"--[\w-]+", text)) - {"--help"}
            examples = re.findall(r"^  (animac .*)", text, re.MULTILINE)
            for words in (*flags, *examples):
                self.assertIn(words, sections[command], command)


class Desktop(Installed):
    def setUp(self):
        super().setUp()
        self.entry = self.prefix / "share/applications/animac.desktop"
        if sys.platform != "linux" or "ANIMAC_PANEL:BOOL=ON" not in (BUILD / "CMakeCache.txt").read_text():
            print("SKIPPED: only a build for Linux with the window has a desktop entry")
            self.skipTest("no entry")

    def start(self, *words):
        process = subprocess.Popen(words, cwd=self.home, env=self.environment, stdin=subprocess.DEVNULL,
                                   stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.enterContext(process)
        self.addCleanup(process.terminate)
        return process

    def press(self, key, title):
        window = self.output("timeout", "30", "xdotool", "search", "--sync", "--onlyvisible", "--name", title)
        self.outcome("xdotool", "windowfocus", "--sync", window.split()[0], "key", key)

    def test_the_entry_is_valid_and_opens_the_window_even_without_the_saved_card(self):
        for program in ("desktop-file-validate", "Xvfb", "xdotool"):
            self.need(program)
        self.assertEqual(self.output("desktop-file-validate", self.entry), b"")
        keys = dict(re.findall(r"^(\w+)=(.*)", self.entry.read_text(), re.MULTILINE))
        self.assertTrue((self.prefix / f"share/icons/hicolor/scalable/apps/{keys['Icon']}.svg").is_file())

        display = self.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset").stdout.readline()
        self.put_on_path(self.prefix / "bin")
        self.environment.update(
            DISPLAY=f":{int(display)}", SDL_RENDER_DRIVER="software", SDL_FRAMEBUFFER_ACCELERATION="0",
            JACK_DEFAULT_SERVER="animac-test-none", PULSE_SERVER=f"unix:{self.home}/none",
            DBUS_SESSION_BUS_ADDRESS="disabled:", DBUS_SYSTEM_BUS_ADDRESS=f"unix:path={self.home}/none")
        settings = self.home / ".config/animac"
        settings.mkdir(parents=True)
        (settings / "setup.toml").write_text('device = "an unplugged card"\n')

        animac = self.start(*keys["Exec"].split())
        self.press("Return", "^animac has stopped$")
        self.press("ctrl+q", "^animac$")
        self.assertEqual(animac.wait(60), 0)
        self.assertIn('rig = "dancer"', (settings / "resume.toml").read_text())


class Shell:
    """Types at a real shell, with a Tab for each |, and sees what words that makes."""

    LINES = {
        "ren|": ["render"],
        "tape ex|": ["tape", "export"],
        "play only-i|--headl|": ["play", ONLY_INSTALLED, "--headless"],
        "play --scope vec|--map nano|": ["play", "--scope", "vectrex", "--map", "nanokontrol2"],
        "play --scope=vec|": ["play", "--scope=vectrex"],
        "play my|": ["play", "my rig.toml"],
        "play --sound=son|": ["play", "--sound=song.wav"],
        "play --device son|": ["play", "--device", "son"],
        "render --channels x,y,dep|": ["render", "--channels", "x,y,depth"],
        "pose --set came|yaw|30": ["pose", "--set", "camera.yaw=30"],
        "pose --set beam.hide=b|": ["pose", "--set", "beam.hide=back"],
        "play my\\ rig.toml --arm left|": ["play", "my rig.toml", "--arm", "left wing"],
    }

    def read_until(self, terminal, pattern):
        seen = b""
        while not (found := re.search(pattern, seen)):
            self.assertTrue(select.select([terminal], [], [], 60)[0], seen)
            seen += os.read(terminal, 4096)
        return found

    def test_tab_completes_commands_flags_choices_rigs_and_files(self):
        self.need(self.COMMAND[0])
        (self.home / "my rig.toml").write_text("[[bone]]\nname = 'left wing'\nlength = 1\nr = 0.1\n")
        (self.home / "song.wav").touch()
        (self.home / "words").write_text("shift; printf 'words:'; printf '<%s>' \"$@\"; echo .\n")
        self.put_on_path(self.prefix / "bin")
        child, terminal = pty.fork()
        if child == 0:
            os.chdir(self.home)
            os.execvpe(self.COMMAND[0], self.COMMAND,
                       {**self.environment, "TERM": "dumb", "SHARE": str(self.prefix / "share")})
        self.addCleanup(os.waitpid, child, 0)
        self.addCleanup(os.kill, child, signal.SIGKILL)
        self.addCleanup(os.close, terminal)

        os.write(terminal, f"{self.SET_UP}; sh words 0 ready\n".encode())
        self.read_until(terminal, rb"words:<ready>")
        for line, words in self.LINES.items():
            # Ctrl-A goes back to the start, to run the line by another program.
            os.write(terminal, f"animac {line}\x01sh words \n".replace("|", "\t").encode())
            said = self.read_until(terminal, rb"words:<(.*)>\.")[1].decode()
            self.assertEqual(said.split("><"), words, line)


class Bash(Shell, Installed):
    COMMAND = ["bash", "--norc", "-i"]
    SET_UP = 'source "$SHARE/bash-completion/completions/animac"'


class Zsh(Shell, Installed):
    COMMAND = ["zsh", "-f", "-i"]
    SET_UP = 'bindkey -e; fpath=($SHARE/zsh/site-functions $fpath); autoload compinit; compinit -uD'


class Fish(Shell, Installed):
    COMMAND = ["fish", "--no-config", "-i"]
    SET_UP = "set fish_complete_path $SHARE/fish/vendor_completions.d; fish_default_key_bindings"


if __name__ == "__main__":
    unittest.main()
