// The board's place in its host: its size, its shadow root, and double clicks.
import { h } from "./dom";

declare const STYLES: string;

export function frame(el: HTMLElement, root: HTMLElement): HTMLElement {
  const host = h("div", { class: "pyramid-widget" });
  host.attachShadow({ mode: "open" }).append(h("style", {}, STYLES), root);
  // In VS Code and Colab, the page is a frame whose height says nothing of the screen.
  if (window.top !== window) host.style.setProperty("--screen", `${screen.availHeight - 130}px`);
  // Or a flex parent, such as ipywidgets' Box, would not let it shrink.
  el.classList.add("pyramid-holder");
  el.append(h("style", {}, ".pyramid-holder{min-width:0;max-width:100%}"), host);
  ignoreStrayDoubleClicks(root);
  return host;
}

/** The board is no shorter than this for the sake of keeping its cell's code in sight too. */
const COMFORTABLE = 520;

function* ancestors(node: Element): Generator<Element> {
  const outer = node.parentElement ?? (node.getRootNode() as ShadowRoot).host;
  if (!outer) return;
  yield outer;
  yield* ancestors(outer);
}

/** Returns a function that tells the styles how tall the host lets the board be. */
export function roomKeeper(host: HTMLElement) {
  /** The height of the code above the board. It is measured once, so that typing moves nothing. */
  let code: number | undefined;
  return () => {
    if (!host.offsetWidth || host.matches(":fullscreen")) return;
    const top = host.getBoundingClientRect().top;
    code ??= top - (host.closest(".jp-Cell")?.getBoundingClientRect().top ?? top) + 20;
    const rooms = [...ancestors(host)].map((outer) => {
      if (outer.matches(".jp-WindowedPanel-outer")) {
        const height = outer.clientHeight - 4;
        return Math.min(height, Math.max(height - Math.min(code ?? 0, 130), COMFORTABLE));
      }
      // marimo caps an output's height.
      const { maxHeight, overflowY, paddingTop, paddingBottom } = getComputedStyle(outer);
      if (overflowY === "visible" || !maxHeight.endsWith("px")) return Infinity;
      return parseFloat(maxHeight) - parseFloat(paddingTop) - parseFloat(paddingBottom) - 8;
    });
    const room = Math.min(...rooms);
    host.style.setProperty("--room", room < Infinity ? `${Math.round(room)}px` : null);
  };
}

/** A double click's second half must not press whatever its first half put under the pointer. */
function ignoreStrayDoubleClicks(root: HTMLElement) {
  let first: { pressed: Element | null; x: number; y: number } | undefined;
  const check = (event: MouseEvent) => {
    const pressed = (event.target as Element).closest("button, label");
    const still = first && Math.hypot(event.clientX - first.x, event.clientY - first.y) < 12;
    if (event.detail > 1 && still && pressed !== first?.pressed) {
      event.stopPropagation();
      event.preventDefault();
    } else first = { pressed, x: event.clientX, y: event.clientY };
  };
  root.addEventListener("click", check, true);
}
