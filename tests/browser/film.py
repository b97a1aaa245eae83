"""Record the README's animation from real play: ``python -m tests.browser.film``."""

import io
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

import pyramid_widget as pw
from tests.browser.hosts import (
    Notebook,
    chromium,
    click_through,
    jupyter,
    selectors,
    write_notebook,
)

FILM = Path(__file__).parents[2] / "docs" / "board.gif"


def a_game_worth_reviewing():
    """A greedy game that throws a win away."""
    for seed in range(100):
        game = pw.Game(seed, rules="egypt")
        while game.legal_moves:
            game.play(pw.strategies.greedy(game.view))
        if game.status == "lost" and any(
            step.kind and step.cost > 0.2 for step in pw.review(game, progress=False).steps
        ):
            return game
    raise AssertionError("greedy made no mistake")


def main():
    game, frames = a_game_worth_reviewing(), []
    with tempfile.TemporaryDirectory() as name, jupyter(Path(name)) as url, chromium() as browser:
        write_notebook(Path(name, "film.ipynb"), "", "")
        page = browser.new_page(viewport={"width": 1366, "height": 700}, reduced_motion="reduce")
        notebook = Notebook(page, url("/lab/tree/film.ipynb"))
        board = notebook.show(
            "import pyramid_widget as pw\n"
            f"game = pw.Game({game.seed}, rules='egypt'); pw.PyramidWidget(game, show_odds=True)"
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
        shoot(3500)
        board.locator("[data-action=practise-these]").click()
        board.locator(".practice").wait_for()
        shoot(1500)
        click_through(board, [pw.puzzles(game)[0].best[0]])
        board.locator("[data-offer=next-puzzle]").wait_for()
        shoot(3000)
        notebook.ask("[game.restart(), game.play(pw.solve(game))]")
        board.locator(".result", has_text="Accuracy").wait_for(timeout=120_000)
        shoot(3000)
    size = max(image.size for image, _ in frames)  # a long remark makes the board taller
    images = [ImageOps.pad(image, size, color="white", centering=(0, 0)) for image, _ in frames]
    samples = Image.new("RGB", (size[0], 3 * size[1]))  # the last two have colours of their own
    for row, image in enumerate([images[0], *images[-2:]]):
        samples.paste(image, (0, row * size[1]))
    palette = samples.quantize(192, Image.Quantize.FASTOCTREE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(FILM, save_all=True, append_images=rest, duration=[t for _, t in frames], loop=0)


if __name__ == "__main__":
    main()
