// The keyboard: one tab stop on the table, arrows within it, and no key reaching the notebook.
import type { Action } from "./protocol";

const COMMANDS: Record<string, Action> = {
  d: { action: "stock" },
  s: { action: "store" },
  u: { action: "undo" },
  r: { action: "redo" },
  h: { action: "hint" },
};
const PILES = ".stock-button, [data-action=store]:not([inert])";
const STOPS = `[data-card].playable, ${PILES}`;
const PLACES = `[data-card], ${PILES}`;

const coordinate = (axis: string) => (node: HTMLElement) =>
  Number(getComputedStyle(node).getPropertyValue(axis));
const [xOf, yOf] = [coordinate("--x"), coordinate("--y")];

/** The key's letter, or on a layout with other letters, the Latin one in its place. */
const keyOf = ({ key, code }: KeyboardEvent) =>
  (/^[^ -~]$/.test(key) && code.startsWith("Key") ? code.slice(3) : key).toLowerCase();

function nearest(nodes: HTMLElement[], to: { x: number; y: number }) {
  const distance = (node: HTMLElement) => Math.hypot(xOf(node) - to.x, (yOf(node) - to.y) * 1.4);
  return nodes.sort((a, b) => distance(a) - distance(b))[0];
}

export function enableKeys(
  host: HTMLElement,
  root: HTMLElement,
  table: HTMLElement,
  send: (action: Action) => void,
  /** Closes whatever is open, and says whether anything was. */
  close: (from: HTMLElement) => boolean,
) {
  const all = (selector: string) => [...table.querySelectorAll<HTMLElement>(selector)];
  const focused = () => host.shadowRoot?.activeElement as HTMLElement | null;
  let current: HTMLElement | undefined;
  let where = { x: 0, y: 0 };

  /** Left and right go round the piles and the playable cards. */
  function beside(from: HTMLElement, step: number) {
    const key = (node: HTMLElement) =>
      xOf(node) + yOf(node) / 100 - (node.dataset.area === "pyramid" ? 0 : 20);
    const ring = [...new Set([from, ...all(STOPS)])].sort((a, b) => key(a) - key(b));
    return ring.at((ring.indexOf(from) + step) % ring.length);
  }

  /** Up and down reach covered cards too, so that the whole pyramid can be read. */
  function across(from: HTMLElement, step: number) {
    const beyond = all(PLACES).filter((n) => (yOf(n) - yOf(from)) * step > 0);
    return nearest(beyond, { x: xOf(from) + step * 0.01, y: yOf(from) + step * 0.4 });
  }

  function leave() {
    const cell = host.closest<HTMLElement>(".jp-Cell");
    focused()?.blur();
    cell?.focus({ preventScroll: true });
  }

  /** Hand Ctrl+S to the notebook, from outside the board, where its shortcuts work. */
  function save({ ctrlKey, metaKey }: KeyboardEvent) {
    const keys = { key: "s", code: "KeyS", keyCode: 83, ctrlKey, metaKey };
    const again = new KeyboardEvent("keydown", { ...keys, bubbles: true, composed: true });
    host.parentElement?.dispatchEvent(again);
  }

  // Lumino listens at the document before we do; this attribute on the shadow host stops it.
  host.setAttribute("data-lm-suppress-shortcuts", "true");
  for (const type of ["keyup", "keypress"]) root.addEventListener(type, (e) => e.stopPropagation());
  root.addEventListener("keydown", (event) => {
    event.stopPropagation();
    const from = event.target as HTMLElement;
    const key = keyOf(event);
    const held = event.ctrlKey || event.metaKey;
    if (event.isComposing || event.altKey) return;
    if (key === "escape") return void (close(from) || leave());
    if (held && key === "s") {
      save(event);
    } else if (from.matches("select, textarea, input[type=text]")) {
      return;
    } else if (held) {
      if (key !== "z" && key !== "y") return;
      send({ action: key === "y" || event.shiftKey ? "redo" : "undo" });
    } else if (COMMANDS[key]) {
      send(COMMANDS[key]);
    } else if (key.startsWith("arrow") && !from.closest(".panel, .predict")) {
      const step = key === "arrowleft" || key === "arrowup" ? -1 : 1;
      const sideways = key === "arrowleft" || key === "arrowright";
      const inside = from.matches(PLACES);
      (inside ? (sideways ? beside : across)(from, step) : current)?.focus();
    } else return;
    event.preventDefault();
  });
  table.addEventListener("focusin", (event) => {
    const node = event.target as HTMLElement;
    if (node.matches(PLACES)) rove(node);
  });

  function rove(node: HTMLElement | undefined) {
    if (node === current) return;
    if (current) current.tabIndex = -1;
    if (node) node.tabIndex = 0;
    current = node;
    if (node?.isConnected) where = { x: xOf(node), y: yOf(node) };
  }

  /** Run an update, and if it takes away what had the focus, hand that to the nearest card. */
  return function keepingFocus(update: () => void) {
    const had = focused();
    const panel = had?.closest<HTMLElement>(".panel");
    update();
    const stays = current?.isConnected && !current.inert;
    rove(stays ? current : nearest(all(STOPS), where));
    if (had && (!had.isConnected || had.closest("[inert], [hidden]"))) {
      const offer = root.querySelector<HTMLElement>(".offers:not([hidden]) button:not([hidden])");
      // Within a panel that is still open it stays there, where Enter plays no card.
      const open = panel?.closest("[hidden]") ? null : panel;
      (open ?? offer ?? current ?? root).focus({ preventScroll: true });
    }
  };
}
