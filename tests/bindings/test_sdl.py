"""SDL's loaders read from packs, and the example game plays from its release."""
import os
import struct
import subprocess
import time
from pathlib import Path

from project import PROGRAMS, support

GAME = support.SOURCE / "examples/game"
FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
NIGHT, GRASS, SNOW = 0x2B2238, 0x7CC05A, 0xEEF4FA


class Sdl(support.ProjectTest):
    def setUp(self):
        super().setUp()
        self.env.update(SDL_AUDIODRIVER="dummy", SDL_RENDER_DRIVER="software",
                        SDL_FRAMEBUFFER_ACCELERATION="0")

    def load(self, kind, path, status=0):
        result = self.run_lade("game.pak", kind, f"twin://Game/{path}", program=PROGRAMS / "sdl_loader",
                               status=status)
        return result.err if status else result.out.strip()

    def test_images_music_and_fonts_load_from_a_pack(self):
        self.write({"a.png": support.png(5, 3), "a.ttf": FONT.read_bytes(), "a.txt": "0123456789",
                    "a.wav": (GAME / "Assets/Audio/theme.wav").read_bytes()})
        self.lade("pack", "--out", "../game.pak")
        self.assertEqual(self.load("image", "a.png"), "5x3")
        self.assertEqual(self.load("music", "a.wav"), "3.0 s")
        self.assertRegex(self.load("font", "a.ttf"), r"^DejaVu Sans \d+x\d+$")
        self.assertEqual(self.load("tail", "a.txt"), "-1 0 6 2 6789")
        self.assertIn("spelled a.png", self.load("image", "A.png", status=1))

    def start(self, *command, **options):
        process = subprocess.Popen(command, env=self.env, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def wait_until(self, condition, what):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, what)
            time.sleep(0.03)

    def colours(self):
        """A sample of the screen, from the picture that Xvfb keeps of it."""
        picture = (self.top / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">20I", picture)
        pixels = memoryview(picture)[header[0] + 12 * header[19]:].cast("I")
        return [pixel & 0xFFFFFF for pixel in pixels[::37]]

    def wait_for(self, colour):
        self.wait_until(lambda: self.colours().count(colour) > 4000, f"the screen never showed {colour:06X}")

    def press(self, *keys):
        subprocess.run(["xdotool", *keys], env=self.env, check=True)

    def test_the_example_plays_from_its_two_packs_alone(self):
        release = self.top / "release"
        self.run_lade("-C", GAME, "pack", "--out", release / "data.pak")
        self.run_lade("-C", GAME, "pack", "--identity", "--out", release / "identity.pak")
        ours, theirs = os.pipe()
        self.start("Xvfb", "-displayfd", str(theirs), "-nolisten", "tcp", "-noreset", "-screen", "0",
                   "960x576x24", "-fbdir", self.top, pass_fds=[theirs], stderr=subprocess.DEVNULL)
        os.close(theirs)
        with os.fdopen(ours) as pipe:
            self.env.update(DISPLAY=f":{int(pipe.readline())}", SDL_VIDEODRIVER="x11",
                            SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(self.top / "sound.raw"))
        with open(self.top / "log", "w") as log:
            game = self.start(support.BUILD / "play/play", release, stderr=log)

        self.wait_until(lambda: {NIGHT, 0xFFFFFF} <= set(self.colours()), "the logo never showed")
        self.wait_for(GRASS)
        self.press("keydown", "Right")
        self.wait_until(lambda: "4 coins left" in (self.top / "log").read_text(), "no coin was taken")
        self.press("keyup", "Right", "key", "m")
        self.wait_for(SNOW)
        self.press("key", "m")
        self.wait_for(GRASS)
        self.press("key", "Escape")
        self.assertEqual(game.wait(60), 0)
        self.assertGreater(len(set((self.top / "sound.raw").read_bytes()[:40000])), 50)
