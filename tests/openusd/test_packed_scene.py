"""A scene that lade packs is the same scene to OpenUSD once it is unpacked elsewhere."""
from xml.etree import ElementTree

from pxr import Usd, UsdUtils

from support import CORPUS, ProjectTest, needs_corpus


def prims(scene):
    stage = Usd.Stage.Open(str(scene))
    everything = Usd.TraverseInstanceProxies(Usd.PrimAllPrimsPredicate)
    return [(str(prim.GetPath()), prim.GetTypeName(), len(prim.GetPrimStack()))
            for prim in stage.Traverse(everything)]


def textures(element, prefix=""):
    prefix = element.get("fileprefix", prefix)
    if element.get("type") == "filename" and element.get("value"):
        yield prefix + element.get("value")
    for child in element:
        yield from textures(child, prefix)


@needs_corpus
class PackedScene(ProjectTest):
    def test_the_chess_set_keeps_its_prims_and_textures(self):
        self.quiet = UsdUtils.CoalescingDiagnosticDelegate()
        source, moved = CORPUS / "usd-wg/full_assets/OpenChessSet", self.top / "elsewhere"
        self.run_lade("-C", source, "pack", "--scene", "chess_set.usda", "--verify",
                      "--out", self.top / "chess.pak")
        self.run_lade("unpack", self.top / "chess.pak", moved)

        wanted = prims(source / "chess_set.usda")
        self.assertGreater(len(wanted), 80)
        self.assertEqual(prims(moved / "chess_set.usda"), wanted)
        _, assets, unresolved = UsdUtils.ComputeAllDependencies(str(moved / "chess_set.usda"))
        self.assertEqual(unresolved, [])

        materials = list(moved.rglob("*.mtlx"))
        self.assertEqual(len(materials), sum(asset.endswith(".mtlx") for asset in assets))
        named = [material.parent / name for material in materials
                 for name in textures(ElementTree.parse(material).getroot())]
        self.assertGreater(len(named), 30)
        for texture in named:
            original = source / texture.relative_to(moved)
            self.assertEqual(texture.read_bytes(), original.read_bytes(), texture)
