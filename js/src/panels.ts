// Makes every panel, puts it in its place, and opens the drawers one at a time.
import { h } from "./dom";
import { PANELS } from "./generated/panels";
import type { Board, Panel } from "./panels/panel";

export function createPanels(board: Omit<Board, "close">, redraw: () => void) {
  const { link } = board;
  const made = (PANELS as (Panel & { name: string })[]).map((panel) => ({
    ...panel,
    ...panel.create({ ...board, close: () => set(null) }),
  }));
  const at = (place: Panel["place"]) => made.filter((panel) => panel.place === place);
  const within = (place: Panel["place"]) => at(place).map(({ element }) => element);
  const named = (name: string | null) => made.find((panel) => panel.name === name);
  const drawer = h("div", { class: "drawer", tabindex: 0 }, ...within("drawer"));
  const side = h("div", { class: "side" }, h("div", { tabindex: 0 }, ...within("side")));
  let open: string | null = null;
  /** A side panel that the player has asked for, to be brought into sight when it shows. */
  let awaited: string | null = null;

  function set(name: string | null) {
    if (name === open) return;
    const before = open;
    open = name;
    named(before)?.toggled?.(false);
    named(open)?.toggled?.(true);
    redraw();
    drawer.scrollTop = 0;
  }

  /** What a panel's button does. */
  function press(name: string) {
    const { place, trait } = named(name) ?? {};
    if (place === "drawer") return set(open === name ? null : name);
    // A panel that lies behind a drawer is uncovered, and not closed.
    const on = !!trait && (!!open || !link.option(trait));
    awaited = on ? name : null;
    if (trait) link.set(trait, on);
    set(null);
  }

  function update() {
    drawer.hidden = !open;
    for (const panel of made) {
      if (panel.place === "drawer") panel.element.hidden = panel.name !== open;
      if (panel.place !== "drawer" || panel.name === open) panel.update();
    }
    side.hidden = !open && within("side").every((element) => element.hidden);
    const asked = named(awaited)?.element;
    if (asked && !asked.hidden) {
      awaited = null;
      asked.firstElementChild?.nextElementSibling?.scrollIntoView({ block: "nearest" });
    }
  }

  /** Whether each panel's button is down. */
  const pressed = () =>
    Object.fromEntries(made.map((p) => [p.name, p.trait ? link.option(p.trait) : p.name === open]));

  return {
    drawer,
    side,
    top: within("top"),
    has: named,
    set,
    press,
    update,
    pressed,
    open: () => open,
  };
}
