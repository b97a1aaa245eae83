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
