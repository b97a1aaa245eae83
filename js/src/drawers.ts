// The panels that open one at a time, from the bar or the discard.
import { h } from "./dom";
import type { Link } from "./link";
import { createGames } from "./panels/games";
import { createHelp } from "./panels/help";
import { createMoves, createPiles } from "./panels/lists";
import { createOptions } from "./panels/options";
import { createStart } from "./panels/start";

const MAKERS = {
  new: createStart,
  games: createGames,
  moves: createMoves,
  discard: createPiles,
  options: createOptions,
  help: createHelp,
};
export type Drawer = keyof typeof MAKERS;
export const isDrawer = (name: string): name is Drawer => name in MAKERS;

export function createDrawers(link: Link, redraw: () => void) {
  const element = h("div", { class: "drawer", tabindex: 0 });
  const made = Object.entries(MAKERS).map(([name, make]) => ({
    name,
    ...make(link, () => set(null)),
  }));
  element.append(...made.map((drawer) => drawer.element));
  let open: Drawer | null = null;

  function set(drawer: Drawer | null) {
    const before = open;
    open = drawer;
    if ((before === "games") !== (open === "games")) {
      link.send({ action: "games", page: open === "games" ? 0 : null });
    }
    redraw();
    element.scrollTop = 0;
  }

  function update() {
    element.hidden = !open;
    for (const drawer of made) {
      drawer.element.hidden = drawer.name !== open;
      if (drawer.name === open) drawer.update();
    }
  }

  return { element, update, set, open: () => open };
}
