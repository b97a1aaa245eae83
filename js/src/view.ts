// One view of a board: puts the parts together and redraws them from the link.
import { DEFINITIONS } from "./art";
import { type Command, createBar } from "./bar";
import type { Marks } from "./cards";
import { createCheers } from "./cheers";
import { attributes, h } from "./dom";
import { cardAt, enablePointer } from "./drag";
import { frame, roomKeeper } from "./frame";
import { createHeader } from "./header";
import { enableKeys } from "./keys";
import type { Link } from "./link";
import { shake } from "./motion";
import { createNotices } from "./notices";
import { createOutcome } from "./outcome";
import { createPanels } from "./panels";
import type { Action, Card, Table } from "./protocol";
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
  const table = createTable((area) => press(area === "discard" ? "piles" : area));
  const outcome = createOutcome(link, (drawer) => panels.set(drawer));
  const cheers = createCheers();
  table.element.append(...cheers.elements);
  const notices = createNotices(link, root);
  const card = () => predict(link.table, link.pending).selected[0] ?? focused;
  const showTable = () => stage.scrollIntoView({ block: "nearest" });
  const panels = createPanels({ link, card, showTable }, redraw);
  const words = h("div", { class: "words" }, outcome.words, notices.message);
  const offers = [notices.offer, ...outcome.buttons];
  const strip = h("div", { class: "notices" }, words, notices.glance, notices.tags, ...offers);
  const room = (...parts: HTMLElement[]) => h("div", { class: "room" }, ...parts);
  const covered = h(
    "div",
    { class: "covered-by-drawer" },
    panels.drawer,
    room(header.element),
    table.element,
    notices.rescue,
  );
  const stage = h("div", { class: "stage" }, room(...panels.top), covered, strip);
  root.innerHTML = DEFINITIONS;
  root.append(h("div", { class: "main" }, bar.element, stage, notices.voice), panels.side);
  const host = frame(el, root);
  const isFull = () => host.matches(":fullscreen");
  const find = (selector: string) => root.querySelector<HTMLElement>(selector);

  function send(action: Action) {
    outcome.pause();
    // What it does must be in sight.
    const [drawer, cards] = [panels.drawer, table.element].map((e) => e.getBoundingClientRect());
    if (drawer && cards && drawer.left < cards.right - 5 && !action.action.endsWith("do"))
      panels.set(null);
    link.send(action);
  }

  function press(name: string) {
    if (panels.has(name)) panels.press(name);
    else if (name === "fullscreen") isFull() ? document.exitFullscreen() : host.requestFullscreen();
    else send({ action: name as Command | "stock" | "store" });
  }

  function close(from: HTMLElement) {
    const open = panels.open();
    if (open) {
      panels.set(null);
      find(`[data-action=${open}]`)?.focus();
    } else if (link.table.show) send({ action: "close" });
    else if (!link.table.odds || !from.closest(".side, [data-action=odds]")) return false;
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
    panels.has("odds")?.update();
  });

  function redraw() {
    const [before, now] = [shown, link.table];
    shown = now;
    const { selected, leaving } = predict(now, link.pending);
    const hinted = now.hint?.cards ?? [];
    const mistaken = now.practice?.right === false ? now.practice.tried : [];
    const discard = now.position.spots.filter(([, where]) => where === "discard");
    const marks: Marks = {
      playable: now.playable,
      selected: [...selected, ...leaving],
      leaving,
      partner: link.option("show_partners") ? selected.flatMap((c) => partnersOf(now, c)) : [],
      hinted,
      named: now.named.filter((card) => ![...hinted, ...mistaken].includes(card)),
      mistaken: mistaken.filter((card) => !hinted.includes(card)),
      fanned: now.status === "won" && !now.show ? discard.map(([card]) => card) : [],
    };
    // A review or a puzzle that has just come must not lie behind a drawer.
    if (now.show && now.show.kind !== before.show?.kind) panels.set(null);
    const active = !!host.shadowRoot?.activeElement;
    keepingFocus(() => {
      attributes(root, {
        "data-status": now.status,
        "data-show": now.show?.kind,
        "data-forecast": now.forecast && !now.practice ? "" : null,
        "data-theme": link.option("theme"),
        "data-values": link.option("show_values") ? "" : null,
      });
      bar.update(now, { ...panels.pressed(), fullscreen: isFull() });
      header.update();
      table.update(now, marks);
      cheers.update(before, now);
      outcome.update(active);
      notices.update(before);
      panels.update();
    });
    const news = (t: Table) => `${t.message?.id} ${t.show?.caption} ${t.status}`;
    const hasNews =
      news(now) !== news(before) && (now.message || now.show || now.status !== "playing");
    if (active && hasNews && !panels.open()) strip.scrollIntoView({ block: "nearest" });
    // From the keyboard, Enter goes on to the next puzzle, and the arrows start on its cards.
    const verdict = (t: Table) => t.practice?.right ?? null;
    if (active && now.practice && (verdict(now) !== verdict(before) || now.deal !== before.deal)) {
      const stop = verdict(now) === null ? ".card.playable" : "[data-offer=next-puzzle]";
      find(stop)?.focus({ preventScroll: true });
    }
    if (now.message?.tone === "refusal" && now.message.id !== before.message?.id) {
      for (const node of clicked.flatMap((card) => table.cards.node(card) ?? [])) shake(node);
      if (active && now.message.leads_to === "forecast") find("[data-option=forecast]")?.focus();
    }
    const answered = before.forecast?.waiting && now.forecast && !now.forecast.waiting;
    if (answered && find(".predict:focus-within"))
      find(".stock-button")?.focus({ preventScroll: true });
    if (!link.pending.length) clicked = [];
  }

  host.addEventListener("fullscreenchange", redraw);
  redraw();
  const keepRoom = roomKeeper(host);
  const resizes = new ResizeObserver(() => requestAnimationFrame(keepRoom));
  resizes.observe(host);
  const ticker = setInterval(() => {
    keepRoom();
    header.tick();
    notices.tick();
    link.askAgain();
  }, 250);
  const unsubscribe = link.subscribe(redraw);
  const unwatch = watchDarkMode((dark) => root.toggleAttribute("data-dark", dark));
  return () => {
    clearInterval(ticker);
    resizes.disconnect();
    outcome.pause();
    unsubscribe();
    unwatch();
    host.remove();
  };
}
