"""The board as a player meets it, in JupyterLab."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import WINNABLE, action, card, click_through, figure, winning_line

SEVEN = "game = pw.Game(7); board = pw.PyramidWidget(game); board"
LOST = "game = pw.winnable_game(seed=7); game.play(['draw'] * 24)\n"
LOST += "while game.legal_moves: game.play(game.legal_moves[0])\npw.PyramidWidget(game)"
AXE = Path(__file__).parents[2] / "js/node_modules/axe-core/axe.min.js"


def test_a_refused_pair_says_why_and_the_selection_is_instant(lab):
    board = lab.show(SEVEN)
    pressed = card(board, "6c").evaluate("card => (card.click(), card.ariaPressed)")
    assert pressed == "true"
    card(board, "5s").tap()
    expect(board.locator(".message")).to_have_text("5 + 6 = 11, not 13")
    expect(board.locator(".selected")).to_have_count(0)


def test_dragging(lab):
    board = lab.show(SEVEN)
    home = card(board, "6c").bounding_box()
    card(board, "6c").drag_to(card(board, "4h"))
    expect(board.locator(".message")).to_have_text("4 + 6 = 10, not 13")
    card(board, "6c").drag_to(board.locator(".header"))
    assert card(board, "6c").bounding_box() == home
    card(board, "6c").drag_to(card(board, "7h"))
    card(board, "Kh").drag_to(board.locator("[data-action=discard]"))
    expect(figure(board, "score")).to_have_text("10")
    assert lab.ask("[game.history, board.selected]") == [["6c 7h", "Kh"], []]


def test_a_whole_game_by_keyboard_and_no_key_reaches_the_notebook(lab):
    board, keys = lab.show(WINNABLE), lab.page.keyboard
    board.locator(".stock-button").focus()
    keys.type("dd")
    expect(board.locator(".stock-button")).to_have_text("Stock 22")
    keys.type("uu")
    expect(board.locator(".unseen")).to_contain_text("Took back")
    expect(board.locator(".stock-button")).to_have_text("Stock 24")
    for key in "xam":
        keys.press(key)
    focused = "board => board.getRootNode().activeElement.dataset.card"
    for number, move in enumerate(winning_line()):
        before = board.locator(".area").inner_text()
        if move == "draw":
            keys.press("d")
        for name in move.cards:
            for _ in range(10):
                if board.evaluate(focused) != name:
                    keys.press("ArrowRight")
            keys.press("Enter" if number % 2 else "Space")
        expect(board.locator(".area")).not_to_have_text(before, use_inner_text=True)
    expect(board.locator(".unseen")).to_contain_text("You won")
    expect(board.locator("[data-offer=review]")).to_be_focused()
    expect(lab.page.locator(".jp-CodeCell")).to_have_count(3)
    keys.press("Escape")
    expect(lab.page.locator(".jp-Cell").first).to_be_focused()


def test_covered_cards_can_be_reached_and_say_what_covers_them(lab):
    board = lab.show(SEVEN)
    card(board, "4h").click()
    lab.page.keyboard.press("ArrowUp")
    name = "ace of spades, row 6, covered by 4 of hearts and 5 of spades"
    expect(board.get_by_role("button", name=name)).to_be_focused()


def test_hints_partners_and_odds(lab):
    board = lab.show(SEVEN)
    action(board, "hint")
    expect(board.locator(".hinted")).to_have_attribute("data-card", "Kh")
    board.locator("[data-offer=solver-hint]").click()
    expect(board.locator(".message")).to_contain_text("it has seen the stock")
    expect(board.locator(".tags")).to_contain_text("assisted")
    action(board, "options")
    action(board, "show-partners")
    action(board, "odds")
    card(board, "6c").click()
    expect(board.locator(".partner")).to_have_attribute("data-card", "7h")
    expect(board.locator(".partner-odds")).to_contain_text("A seven comes next1/24 ≈ 4.17%")
    assert lab.ask("[board.show_odds, board.show_partners]") == [True, True]


def test_moves_the_discard_and_starting_a_game(lab):
    board = lab.show(SEVEN)
    click_through(board, ["Kh", "draw", "6c 7h"])
    action(board, "discard")
    expect(board.locator(".chips").first.locator("span")).to_have_count(3)
    action(board, "moves")
    board.locator("[data-to='1']").click()
    expect(figure(board, "score")).to_have_text("5")
    board.locator("[data-to='3']").click()
    expect(figure(board, "score")).to_have_text("10")
    action(board, "new")
    board.locator("[data-preset=microsoft]").check()
    board.get_by_text("Other rules").click()
    board.locator("[data-option=overlap]").check()
    seed = "<img src=x> dd"
    board.locator("[data-option=seed]").press_sequentially(f'seed "{seed}"\n')
    expect(board.locator(".seed")).to_have_text(f"seed {seed}")
    expect(board.locator("img")).to_have_count(0)
    action(board, "draw")
    expect(board.locator(".stock-button")).to_have_text("Draw 23")
    assert lab.ask("[game.seed, game.rules == pw.Rules(3, True, True)]") == [seed, True]
    action(board, "games")
    board.get_by_role("button", name="Classic, seed 7").click()
    expect(figure(board, "score")).to_have_text("10")


def test_a_forecast_by_keyboard_and_by_touch_on_a_quiz_board(lab):
    board = lab.show("b = pw.PyramidWidget(seed=7, controls=[]); b.ask(pw.next_pairs()); b")
    expect(board.locator(".controls button:visible")).to_have_text(["Help", "Full"])
    board.locator(".stock-button").focus()
    lab.page.keyboard.press("d")
    expect(board.get_by_role("textbox")).to_be_focused()
    lab.page.keyboard.press("Control+a")
    lab.page.keyboard.type("0.4")
    expect(board.locator("[data-action=predict]")).to_have_text("Predict 40%")
    lab.page.keyboard.press("Enter")
    expect(board.locator(".predict")).to_contain_text("You said 40%. The exact chance: 13/24")
    board.locator(".stock-button").tap()
    expect(board.locator(".predict")).to_contain_text("It happened.")
    board.get_by_role("slider").tap(position={"x": 2, "y": 10})
    board.locator("[data-action=predict]").tap()
    expect(board.locator(".predict")).to_contain_text("You said 0%")


def test_a_review_the_solvers_line_and_another_try(lab):
    board = lab.show("game = pw.Game.from_position('4', stock='9 2'); pw.PyramidWidget(game)")
    click_through(board, ["draw", "draw"])
    expect(board.locator(".outcome")).to_contain_text("Lost with 1 card to go")
    expect(board.locator(".outcome")).to_contain_text("0 of a possible 505 points")
    board.locator("[data-offer=review]").dblclick()
    expect(board.locator(".hinted")).to_have_count(2, timeout=120_000)
    lab.page.add_script_tag(path=AXE)
    assert board.evaluate("async b => (await axe.run(b.getRootNode().host)).violations") == []
    action(board, "could-win")
    board.locator("[data-offer=play]", has_text="Pause").click()
    for name in ("restart", "undo", "redo"):
        action(board, name)
    expect(board.locator(".message")).to_contain_text("Move 2 of 2: 4♣ 9♣")
    board.locator("[data-offer=play]").click()
    expect(figure(board, "left")).to_have_text("0")
    lab.page.keyboard.press("Escape")
    expect(board.locator(".message")).to_contain_text("you played")
    action(board, "moves")
    board.locator("[data-to='2']").click()
    expect(board.locator(".message")).to_contain_text("The game ended here")
    board.locator("[data-offer=close]").click()
    expect(board.locator(".outcome")).to_contain_text("Lost")
    assert lab.ask("[game.history, game.assisted]") == [["draw", "draw"], False]
    board.locator("[data-offer=review]").click()
    board.locator(".curve").click(position={"x": 2, "y": 40})
    expect(board.locator(".stock-button")).to_have_text("Stock 2")
    action(board, "retry")
    expect(board).to_have_attribute("data-status", "playing")


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_scripted_moves_are_animated_unless_motion_is_reduced(lab, motion):
    lab.page.emulate_media(reduced_motion=motion)
    board = lab.show("game = pw.Game(7, rules='casual'); pw.PyramidWidget(game)")
    board.evaluate("""board => new MutationObserver(() => {
        window.moving ||= board.getAnimations({subtree: true}).length > 0
    }).observe(board, {subtree: true, attributes: true})""")
    for move in (
        "game.draw()",
        "game.remove('Kh')",
        "game.undo()",
        "game.undo()",
        "game.new_deal(1)",
    ):
        lab.page.wait_for_function(
            "b => !b.getAnimations({subtree: true}).length", arg=board.element_handle()
        )
        lab.page.evaluate("window.moving = false")
        lab.ask(f"{move} or time.sleep(0.2)")
        assert lab.page.evaluate("window.moving") is (motion != "reduce"), move


@pytest.mark.parametrize("dark", [False, True])
def test_axe_finds_nothing(lab, dark):
    page = lab.page
    page.add_script_tag(path=AXE)
    page.evaluate("dark => { document.body.dataset.jpThemeLight = !dark }", dark)
    for source in (SEVEN, LOST):
        board = lab.show(source)
        assert (board.get_attribute("data-dark") is not None) is dark
        action(board, "odds")
        expect(board.locator(".odds")).to_be_visible()
        for theme in ("egypt", "plain"):
            others = ("help", "moves", "discard", "new", "games") if source is LOST else ()
            for drawer in (*others, "odds", "options") if others else ("help", "odds", "options"):
                action(board, drawer)
                found = board.evaluate(
                    "async b => (await axe.run(b.getRootNode().host)).violations"
                )
                assert [(v["id"], v["nodes"][0]["html"]) for v in found] == [], (theme, drawer)
            action(board, "theme")
    page.evaluate("document.body.dataset.jpThemeLight = true")


def test_a_removed_view_leaves_no_timer_or_listener(lab):
    lab.page.evaluate("""() => {
        window.live = new Set();
        const ours = () => new Error().stack.includes("blob:");
        const track = (owner, start, stop, key) => {
            const [begin, end] = [owner[start], owner[stop]];
            owner[start] = function (...args) {
                const result = begin.apply(this, args);
                if (ours() && !(this instanceof Element)) live.add(key(this, args) ?? result);
                return result;
            };
            owner[stop] = function (...args) {
                live.delete(key(this, args) ?? args[0]);
                return end.apply(this, args);
            };
        };
        track(window, "setInterval", "clearInterval", () => null);
        track(MutationObserver.prototype, "observe", "disconnect", (observer) => observer);
        track(EventTarget.prototype, "addEventListener", "removeEventListener", (_, a) => a[1]);
    }""")
    lab.show(SEVEN)
    assert lab.page.evaluate("live.size") == 3
    lab.command("notebook:clear-all-cell-outputs")
    lab.page.wait_for_function("live.size === 0")


def test_games_follows_a_new_deal_and_keeps_the_focus(lab):
    board = lab.show("""
        game = pw.Game(0); board = pw.PyramidWidget(game)
        for seed in range(1, 26): game.draw(); game.new_deal(seed)
        board
    """)
    action(board, "games")
    lab.ask("game.draw() or game.new_deal(26)")
    expect(board.locator("[data-game]").first).to_contain_text("seed 25")
    board.locator("[data-page=older]").focus()
    for _ in range(2):
        lab.page.keyboard.press("Enter")
        expect(board.locator("[data-game]")).to_have_count(6)
    assert lab.ask("game.history") == []


def test_new_forgets_a_cancelled_seed_and_reads_a_copied_name(lab):
    board = lab.show(
        "game = pw.Game('603997#144', rules=pw.Rules(2, rows=4)); pw.PyramidWidget(game)"
    )
    deal = lab.ask("[game.deal, repr(game.rules)]")
    action(board, "options")
    name = board.locator(".options code").inner_text()
    action(board, "new")
    board.locator("[data-option=seed]").fill("cancelled")
    lab.page.keyboard.press("Escape")
    action(board, "new")
    expect(board.locator("[data-option=seed]")).to_have_value("")
    board.locator("[data-option=size]").select_option(label="3 rows, 10 cards")
    action(board, "deal")
    expect(board.locator("[data-card]")).to_have_count(6)
    expect(board.locator(".message")).to_contain_text("total 5. A five goes alone")
    action(board, "new")
    board.locator("[data-option=seed]").fill(name)
    action(board, "deal")
    expect(board.locator(".seed")).to_have_text("seed 603997#144")
    assert lab.ask("[game.deal, repr(game.rules)]") == deal


def test_new_shows_what_it_understood_and_keeps_a_refused_form(lab):
    board = lab.show(SEVEN)
    action(board, "new")
    box, understood = board.locator("[data-option=seed]"), board.locator(".understood")
    board.locator("[data-preset=giza]").check()
    box.fill("Casaul, seed 9")
    action(board, "deal")
    expect(board.locator(".message")).to_contain_text("'Casaul' is not a game")
    expect(understood).to_contain_text("'Casaul' is not a game")
    expect(box).to_have_value("Casaul, seed 9")
    expect(board.locator("[data-preset=giza]")).to_be_checked()
    box.fill("9")
    expect(understood).to_have_text("This deals Giza, seed 9.")
    board.get_by_text("Other rules").click()
    board.locator("[data-option=passes]").select_option("2")
    action(board, "deal")
    expect(understood).to_contain_text("columns only 1 pass")
    assert lab.ask("game.seed") == 7
    board.locator("[data-option=passes]").select_option("1")
    action(board, "deal")
    expect(board.locator(".drawer")).to_be_hidden()
    assert lab.ask("[game.seed, str(game.rules)]") == [9, "giza"]


def test_moves_are_looked_through_by_keyboard_and_that_is_no_help(lab):
    board = lab.show(SEVEN)
    click_through(board, ["Kh", "draw", "6c 7h"])
    expect(figure(board, "score")).to_have_text("10")
    action(board, "moves")
    for keys, score in (("Home", "0"), ("ArrowRight", "5"), ("End", "10")):
        lab.page.keyboard.press(keys)
        lab.page.keyboard.press("Enter")
        expect(figure(board, "score")).to_have_text(score)
    assert lab.ask("game.assisted") is False
