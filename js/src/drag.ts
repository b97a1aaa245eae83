// Clicking and dragging cards, the same for mouse, pen and touch.
import type { Link } from "./link";
import type { Card } from "./protocol";
import { canStore, isLegal } from "./selection";

const SLOP = 7;

export const cardAt = (event: Event): HTMLElement | null =>
  (event.target as Element).closest<HTMLElement>("[data-card]");

function overlap(a: DOMRect, b: DOMRect): number {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(width, 0) * Math.max(height, 0);
}

export function enablePointer(table: HTMLElement, link: Link, click: (card: Card) => void) {
  let held: { node: HTMLElement; pointer: number; x: number; y: number; far: boolean } | undefined;
  let justDropped = false;

  /** The playable card under the dragged one: a partner if it touches one. */
  function target(node: HTMLElement, card: Card): Card | undefined {
    const box = node.getBoundingClientRect();
    const touched = [...table.querySelectorAll<HTMLElement>("[data-card].playable")]
      .map((other) => ({
        other: other.dataset.card ?? "",
        area: overlap(box, other.getBoundingClientRect()) / (box.width * box.height),
      }))
      .filter(({ other, area }) => other !== card && area > 0.1)
      .sort((a, b) => b.area - a.area);
    return (touched.find(({ other }) => isLegal(link.table, [card, other])) ?? touched[0])?.other;
  }

  table.addEventListener("pointerdown", (event) => {
    justDropped = false;
    const node = cardAt(event);
    if (held || event.button !== 0 || !node?.classList.contains("playable")) return;
    held = { node, pointer: event.pointerId, x: event.clientX, y: event.clientY, far: false };
    if (event.isTrusted) node.setPointerCapture(event.pointerId);
  });

  table.addEventListener("pointermove", (event) => {
    if (held?.pointer !== event.pointerId) return;
    const [dx, dy] = [event.clientX - held.x, event.clientY - held.y];
    if (Math.hypot(dx, dy) > SLOP) held.node.classList.add("dragged");
    // A short slip on a quick click is still a click.
    held.far ||= Math.hypot(dx, dy) > held.node.offsetWidth / 3;
    if (held.node.classList.contains("dragged")) {
      held.node.style.transform = `translate(${dx}px, ${dy}px)`;
    }
  });

  function release(event: PointerEvent) {
    if (held?.pointer !== event.pointerId) return;
    const { node, far } = held;
    const card = node.dataset.card;
    held = undefined;
    justDropped = far;
    const dropped = far && card && event.type === "pointerup";
    const store = table.querySelector("[data-action=store]:not([inert])");
    const box = node.getBoundingClientRect();
    if (
      dropped &&
      store &&
      overlap(box, store.getBoundingClientRect()) > box.width * box.height * 0.3
    ) {
      node.classList.remove("dragged");
      if (!canStore(link.table, card)) node.style.transform = "";
      return link.send({ action: "store", card });
    }
    const other = dropped && !isLegal(link.table, [card]) ? target(node, card) : undefined;
    const cards = dropped ? (other ? [card, other] : [card]) : [];
    node.classList.remove("dragged");
    if (!isLegal(link.table, cards)) node.style.transform = "";
    if (other || isLegal(link.table, cards)) link.send({ action: "drop", cards });
  }
  table.addEventListener("pointerup", release);
  table.addEventListener("pointercancel", release);
  table.addEventListener("lostpointercapture", release);

  table.addEventListener("click", (event) => {
    const card = cardAt(event)?.dataset.card;
    if (card && !(justDropped && event.detail)) click(card);
  });
}
