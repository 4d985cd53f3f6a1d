"""The manual's blocks on installing and linking, run on what `./dev dist` made."""
import shutil

from manual import ManualTest, block
from support import SOURCE


class Manual(ManualTest):
    def setUp(self):
        super().setUp()
        for pattern in "lade_*.deb", "lade-*.tar.gz":
            shutil.copy(next((SOURCE / "build-dist").glob(pattern)), self.top)

    def test_apt_would_install_the_package(self):
        self.stand_ins["sudo apt install"] = "apt install --simulate"
        self.assertRegex(self.shell(block("README.md", "apt install")), r"(?m)^Inst lade |lade is already")

    def test_the_archive_installs_and_does_the_main_job(self):
        self.assertIn("Assets/Maps/meadow.tmx", self.shell(block("README.md", "tar -xf") + "./dev demo"))
        self.shell("rm -r lade-*")
        self.write({"a.txt": "found"})
        self.write({"game.c": (SOURCE / "examples/first/main.c").read_text(),
                    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(game C)\n"
                                      "add_executable(game game.c)\n" +
                                      block("docs/building.md", "find_package")}, self.top)
        paths = block("docs/building.md", "PKG_CONFIG_PATH")
        self.assertEqual(self.shell(paths + "command -v lade"), f"{self.top}/.local/bin/lade\n")
        self.shell(paths + block("docs/building.md", "cc game.c") + "cmake -B out; cmake --build out")
        self.assertEqual(self.shell(paths + "lade -C MyGame cat a.txt; ./game MyGame a.txt; "
                                            "out/game MyGame a.txt"), "found" * 3)
