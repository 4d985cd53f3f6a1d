"""The blocks of docs/building.md: install lade under a home folder, and build on it in each way."""
from manual import ManualTest, block
from support import SOURCE


class Manual(ManualTest):
    def setUp(self):
        super().setUp()
        self.write({"a.txt": "found"})
        self.write({"game.c": (SOURCE / "examples/first/main.c").read_text()}, self.top)
        self.shell(block("docs/building.md", "cmake --install"), SOURCE)
        self.paths = block("docs/building.md", "PKG_CONFIG_PATH")

    def test_the_command(self):
        self.assertEqual(self.shell(self.paths + "command -v lade; lade -C MyGame cat a.txt"),
                         f"{self.top}/.local/bin/lade\nfound")

    def test_pkg_config(self):
        script = self.paths + block("docs/building.md", "cc game.c") + "./game MyGame a.txt"
        self.assertEqual(self.shell(script), "found")

    def test_cmake(self):
        self.write({"CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(game C)\n"
                                      "add_executable(game game.c)\n" +
                                      block("docs/building.md", "find_package")}, self.top)
        self.shell(self.paths + "cmake -B out; cmake --build out")
        self.assertEqual(self.shell("out/game MyGame a.txt"), "found")
