"""The extensions that docs/formats.md lists are the ones that the command knows."""
import re

from scanning import ScannerTest
from support import SOURCE


class FormatsPage(ScannerTest):
    def test_each_asset_extension_makes_a_miss(self):
        page = (SOURCE / "docs/formats.md").read_text("utf-8")
        table = page.split("## Asset extensions")[1].split("## ")[0].split("| --- |\n")[1]
        extensions = " ".join(re.findall(r"\| \w+ \| (.*) \|", table)).split()
        self.assertIn("png", extensions)
        self.project("a.toml", f"path = {[f'a1.{each}' for each in [*extensions, 'other']]}")
        self.assertEqual(len(self.problems()), len(extensions))
