"""Record the README's animation from real play: ``python -m tests.browser.film``."""

import io
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

import pyramid_widget as pw
from tests.browser.hosts import Notebook, chromium, jupyter, selectors, write_notebook

FILM = Path(__file__).parents[2] / "docs" / "board.gif"


def a_game_worth_reviewing():
    """A greedy game that throws a win away."""
    for seed in range(100):
        game = pw.Game(seed, rules="egypt")
        while game.legal_moves:
            game.play(pw.strategies.greedy(game.view))
        if game.status == "lost" and any(
            step.better for step in pw.review(game, progress=False).steps
        ):
            return game
    raise AssertionError("greedy made no mistake")


def main():
    game, frames = a_game_worth_reviewing(), []
    with tempfile.TemporaryDirectory() as name, jupyter(Path(name)) as url, chromium() as browser:
        write_notebook(Path(name, "film.ipynb"), "", "")
        page = browser.new_page(viewport={"width": 1366, "height": 700}, reduced_motion="reduce")
        board = Notebook(page, url("/lab/tree/film.ipynb")).show(
            "import pyramid_widget as pw\n"
            f"pw.PyramidWidget({game.seed}, rules='egypt', show_odds=True)"
        )

        def shoot(milliseconds):
            page.wait_for_timeout(250)
            frames.append((Image.open(io.BytesIO(board.screenshot())).convert("RGB"), milliseconds))

        shoot(900)
        for number, move in enumerate(game.history):
            for selector in selectors([move]):
                board.locator(selector).click()
                if number < 5:
                    shoot(450)
            shoot(130)
        page.wait_for_timeout(3000)
        shoot(1200)
        board.locator("[data-offer=review]").click()
        board.locator(".curve").wait_for(timeout=120_000)
        shoot(5000)
    size = max(image.size for image, _ in frames)  # a long remark makes the board taller
    images = [ImageOps.pad(image, size, color="white", centering=(0, 0)) for image, _ in frames]
    palette = images[0].quantize(128)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(FILM, save_all=True, append_images=rest, duration=[t for _, t in frames], loop=0)


if __name__ == "__main__":
    main()
