"""OpenUSD finds files through lade's resolver, loose and packed."""
import json
import subprocess
import sys
from pathlib import Path

from support import BUILD, CORPUS, ProjectTest, needs_corpus

# Prints each scene's prims and the arcs that did not resolve, or null if a layer does not parse.
COMPOSE = """
import json, sys
from pxr import Pcp, Tf, Usd
found = {}
for scene in sys.argv[1:]:
    try:
        stage = Usd.Stage.Open(scene)
    except Tf.ErrorException:
        found[scene] = None
        continue
    unresolved = (Pcp.ErrorInvalidAssetPath, Pcp.ErrorInvalidSublayerPath)
    found[scene] = {
        "prims": [str(prim.GetPath()) for prim in stage.TraverseAll()],
        "unresolved": [str(e) for e in stage.GetCompositionErrors() if isinstance(e, unresolved)]}
print(json.dumps(found))
"""


def layer(name, arcs=""):
    return f'#usda 1.0\n(defaultPrim = "Root")\ndef "Root" ({arcs})\n{{\n def "{name}"\n {{\n }}\n}}\n'


class Resolver(ProjectTest):
    def setUp(self):
        super().setUp()
        self.env["PXR_PLUGINPATH_NAME"] = str(BUILD / "usd")
        self.write({"twin.toml": 'name = "Game"\n[usd]\ndefault_scene = "scenes/main.usda"',
                    "scenes/main.usda": layer("Main", "references = [@lunco://rover.usda@, "
                                              "@twin://Game/a b%20#.usda@, @./near.usda@]"),
                    "a b%20#.usda": layer("Odd"), "scenes/near.usda": layer("Near"),
                    "Mods/m/scenes/near.usda": layer("Modded")})
        self.write({"lib/rover.usda": layer("Rover", "references = @parts/wheel.usda@"),
                    "lib/parts/wheel.usda": layer("Wheel")}, self.top)
        self.env["LUNCO_ASSET_ROOT"] = str(self.top / "lib")

    def compose(self, *scenes):
        done = subprocess.run([sys.executable, "-c", COMPOSE, *map(str, scenes)], env=self.env,
                              cwd=self.game, capture_output=True, text=True, check=True)
        return json.loads(done.stdout)

    def assert_composes(self, scene, near="Near"):
        found = self.compose(scene)[str(scene)]
        self.assertEqual(found["unresolved"], [])
        self.assertEqual(set(found["prims"]),
                         {"/Root", *(f"/Root/{name}" for name in ("Main", "Rover", "Wheel", "Odd", near))})

    def test_a_scene_opened_by_its_path_finds_its_own_twin(self):
        self.assert_composes(self.game / "scenes/main.usda")

    def test_packs_and_mods_serve_the_same_scene(self):
        self.lade("pack", "--out", "../game.pak", "--library-out", "../lib.pak")
        self.env.update(LADE_TWINS=str(self.top / "game.pak"), LUNCO_ASSET_ROOT=str(self.top / "lib.pak"))
        self.assert_composes("twin://Game/scenes/main.usda")
        flat = self.run_lade("--flatten", "twin://Game/scenes/main.usda",
                             program=Path(sys.executable).with_name("usdcat"))
        self.assertIn('"Wheel"', flat.out)
        self.env["LADE_MODS"] = "m"
        self.assert_composes("twin://Game/scenes/main.usda", near="Modded")

    def test_what_lade_refuses_does_not_resolve(self):
        self.write({"outside.usda": layer("Outside")}, self.top)
        arcs = ["../outside.usda", self.top / "outside.usda", "scenes\\near.usda", "Scenes/near.usda"]
        self.write({"bad.usda": layer("Bad", f"references = [{', '.join(f'@{a}@' for a in arcs)}]")})
        self.env["LADE_TWINS"] = str(self.game)
        found = self.compose("twin://Game/bad.usda")["twin://Game/bad.usda"]
        self.assertEqual(found["prims"], ["/Root", "/Root/Bad"])
        self.assertEqual(len(found["unresolved"]), len(arcs))

    @needs_corpus
    def test_real_scenes_compose_with_no_unresolved_arc(self):
        self.env["LUNCO_ASSET_ROOT"] = str(CORPUS / "lunco")
        expected = CORPUS / "expected/lunco"
        cases = [case for case in json.loads((expected / "index.json").read_text())["cases"]
                 if "malformed" not in case["features"]]
        found = self.compose(*(f"lunco://{case['layer']}" for case in cases))
        self.assertGreater(len(cases), 50)
        for case in cases:
            with self.subTest(case["layer"]):
                scene = found[f"lunco://{case['layer']}"]
                # OpenUSD has no glTF plug-in here, and some files are absent from the corpus.
                absent = json.loads((expected / f"{case['layer']}.closure.json").read_text())["missing"]
                excused = [".glb", *(Path(miss["path"]).name for miss in absent)]
                self.assertEqual([e for e in scene["unresolved"] if not any(x in e for x in excused)], [])
