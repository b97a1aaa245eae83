"""A lecturer takes the room's forecasts, in Full on a laptop's projector."""

import os

from playwright.sync_api import expect

from tests.browser.hosts import action


def test_five_hundred_forecasts_fit_the_screen(lab):
    lab.page.set_viewport_size({"width": 1366, "height": 768})
    board = lab.show(
        "board = pw.PyramidWidget(seed=7); board.ask(pw.next_pairs(), room=True); board"
    )
    action(board, "fullscreen")
    hall = board.locator(".hall")
    rows = [f"<i>Student {i}</i>\t{(i * i) % 37 + (i * 7) % 43 + 10}%" for i in range(500)]
    try:
        for turn in range(2):
            board.locator("[data-option=room]").fill("\n".join(["Name\tChance", *rows]))
            expect(hall).to_contain_text("Understood: 500, 500 with names. Not understood: “Name")
            for step in ("count-room", "reveal", "room-draw", "next-poll"):
                expect(board.locator(f"[data-action={step}]")).to_be_in_viewport(ratio=1)
                if folder := os.environ.get("PYRAMID_SCREENSHOTS"):
                    lab.page.screenshot(path=f"{folder}/room-{turn}-{step}.png")
                if step == "next-poll":
                    expect(hall).to_contain_text("It happened.")
                    expect(hall.locator("dt").last).to_contain_text("<i>Student")
                    expect(hall.locator("dt").last).to_be_in_viewport(ratio=1)
                board.locator(f"[data-action={step}]").dblclick()
        assert lab.ask("[len(board.predictions), len(board.game.history)]") == [1000, 2]
    finally:
        lab.page.evaluate("document.exitFullscreen()")
        lab.page.set_viewport_size({"width": 1366, "height": 900})
