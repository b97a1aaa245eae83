// One view of a board: puts the parts together and redraws them from the link.
import { DEFINITIONS } from "./art";
import { type Control, createBar } from "./bar";
import type { Marks } from "./cards";
import { attributes, h } from "./dom";
import { cardAt, enablePointer } from "./drag";
import { createDrawers, isDrawer } from "./drawers";
import { frame } from "./frame";
import { createHeader } from "./header";
import { enableKeys } from "./keys";
import type { Link } from "./link";
import { shake } from "./motion";
import { createNotices } from "./notices";
import { createOutcome } from "./outcome";
import { createAsk } from "./panels/ask";
import { createOdds } from "./panels/odds";
import { createReview } from "./panels/review";
import type { Action, Card } from "./protocol";
import { partnersOf, predict } from "./selection";
import { createTable } from "./table";
import { watchDarkMode } from "./theme";

export function mount(el: HTMLElement, link: Link): () => void {
  const root = h("div", { class: "board", role: "group", "aria-label": "Pyramid solitaire" });
  root.tabIndex = -1;
  let shown = link.table;
  let focused: Card | undefined;
  let clicked: Card[] = [];

  const bar = createBar(press);
  const header = createHeader(link);
  const table = createTable((area) => press(area as "stock" | "store" | "discard"));
  const outcome = createOutcome(link);
  const notices = createNotices(link, root);
  const drawers = createDrawers(link, redraw);
  const [ask, review, odds] = [createAsk(link), createReview(link), createOdds(link)];
  const panels = [ask, review, odds].map((panel) => panel.element);
  const side = h("div", { class: "side" }, h("div", { tabindex: 0 }, ...panels));
  const words = h("div", { class: "words" }, outcome.words, notices.message);
  const strip = h("div", { class: "notices" }, words, notices.tags, ...outcome.buttons);
  const stage = h("div", { class: "stage" }, drawers.element, header.element, table.element, strip);
  root.innerHTML = DEFINITIONS;
  root.append(h("div", { class: "main" }, bar.element, stage, ...notices.alerts), side);
  const host = frame(el, root);
  const isFull = () => host.matches(":fullscreen");

  function send(action: Action) {
    outcome.pause();
    link.send(action);
  }

  function press(name: Control | "stock" | "store" | "discard") {
    if (isDrawer(name)) drawers.set(drawers.open() === name ? null : name);
    else if (name === "fullscreen") isFull() ? document.exitFullscreen() : host.requestFullscreen();
    else if (name !== "odds") send({ action: name });
    else {
      link.set("show_odds", !!drawers.open() || !link.option("show_odds"));
      drawers.set(null);
    }
  }

  function close(from: HTMLElement) {
    const open = drawers.open();
    if (open) {
      drawers.set(null);
      root.querySelector<HTMLElement>(`[data-action=${open}]`)?.focus();
    } else if (link.table.show) send({ action: "close" });
    else if (odds.element.hidden || !from.closest(".side, [data-action=odds]")) return false;
    else link.set("show_odds", false);
    return true;
  }

  const keepingFocus = enableKeys(host, root, table.element, send, close);
  enablePointer(table.element, link, (card) => {
    clicked = [...predict(link.table, link.pending).selected, card];
    send({ action: "card", card });
  });
  table.element.addEventListener("focusin", (event) => {
    focused = cardAt(event)?.dataset.card;
    odds.update(predict(link.table, link.pending).selected[0] ?? focused);
  });

  function redraw() {
    const [before, now] = [shown, link.table];
    shown = now;
    const { selected, leaving } = predict(now, now.show ? [] : link.pending);
    const marks: Marks = {
      playable: now.show ? [] : now.playable,
      selected: [...selected, ...leaving],
      leaving,
      partner: link.option("show_partners") ? selected.flatMap((c) => partnersOf(now, c)) : [],
      hinted: now.hint?.cards ?? [],
    };
    const open = drawers.open();
    const active = !!host.shadowRoot?.activeElement;
    keepingFocus(() => {
      attributes(root, {
        "data-status": now.status,
        "data-theme": link.option("theme"),
        "data-values": link.option("show_values") ? "" : null,
      });
      const tabs = ["new", "moves", "games", "options", "help"].map((n) => [n, n === open]);
      bar.update(now, {
        ...Object.fromEntries(tabs),
        odds: link.option("show_odds"),
        fullscreen: isFull(),
      });
      header.update();
      table.update(now, marks);
      outcome.update(active);
      notices.update(before);
      drawers.update();
      ask.update();
      review.update();
      odds.update(selected[0] ?? focused);
      side.hidden = !open && panels.every((panel) => panel.hidden);
    });
    if (now.status === "won" && before.status !== "won") table.cards.celebrate();
    if (now.message?.tone === "refusal" && now.message.id !== before.message?.id) {
      for (const node of clicked.flatMap((card) => table.cards.node(card) ?? [])) shake(node);
      if (active && now.ask?.waiting && now.message.text.includes("forecast")) ask.focus();
    }
    const forecast = before.ask?.waiting && now.ask && !now.ask.waiting;
    if (forecast && ask.element.matches(":focus-within")) {
      root.querySelector<HTMLElement>(".stock-button")?.focus({ preventScroll: true });
    }
    if (!link.pending.length) clicked = [];
  }

  host.addEventListener("fullscreenchange", redraw);
  redraw();
  const ticker = setInterval(() => {
    header.tick();
    notices.tick();
  }, 250);
  const unsubscribe = link.subscribe(redraw);
  const unwatch = watchDarkMode((dark) => root.toggleAttribute("data-dark", dark));
  return () => {
    clearInterval(ticker);
    outcome.pause();
    unsubscribe();
    unwatch();
    host.remove();
  };
}
