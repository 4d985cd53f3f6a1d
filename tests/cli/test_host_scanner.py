"""A host's own scanner decides what ships, through lade/tools.h."""
from support import BUILD, ProjectTest, png


class HostScanner(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write({"Assets/Data/a.toml": 'path = "Levels/one.level"', "Levels/spare.png": png()})

    def host(self, command, status=0):
        return self.run_lade(command, self.game, program=BUILD / "tests/host_scanner",
                             status=status)

    def test_its_references_ship_beside_the_built_in_ones(self):
        self.write({"Levels/one.level": "use cart.mtl\nuse boss.lua\n",
                    "Levels/cart.mtl": "map_Kd cart.png", "Levels/cart.png": png(),
                    "Levels/boss.lua": "use boss.png", "Levels/boss.png": png()})
        self.assertEqual(self.host("check").lines, [])
        self.host("pack")
        self.assertEqual(self.run_lade("ls", self.game / "data.pak").lines, [
            "Assets/Data/a.toml", "Levels/boss.lua", "Levels/boss.png", "Levels/cart.mtl",
            "Levels/cart.png", "Levels/one.level", "twin.toml"])

    def test_its_problems_stop_the_pack(self):
        self.write({"Levels/one.level": "use Spare.png\nuse ../../a.png\nnonsense\n"})
        for command in "check", "pack":
            self.assertEqual(self.host(command, status=1).lines, [
                "twin://Game/Levels/one.level:1:5: case-mismatch",
                "twin://Game/Levels/one.level:2:5: escapes-root",
                "twin://Game/Levels/one.level:3:1: malformed"])
        self.assertFalse((self.game / "data.pak").exists())
