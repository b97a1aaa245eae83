// The deal and the puzzles of the day, a month's calendar, and a line to send a friend.
import { button, changeDetector, copyButton, h, setText } from "../dom";
import type { Calendar } from "../protocol";
import { plural } from "../words";
import { aside, marks, type Panel, panel, title } from "./panel";

const named = (day: Date, parts: Intl.DateTimeFormatOptions) =>
  day.toLocaleDateString(undefined, { ...parts, timeZone: "UTC" });
const utc = (year: number, month: number, day: number) => new Date(Date.UTC(year, month, day));

/** A month's cells, in weeks from Monday. */
function month(first: Date, { date, days }: Calendar) {
  const nth = (n: number) => utc(first.getUTCFullYear(), first.getUTCMonth(), n);
  const blanks = (first.getUTCDay() + 6) % 7;
  const cells = [0, 1, 2, 3, 4, 5, 6].map((n) =>
    h("small", { "aria-hidden": true }, named(nth(1 - blanks + n), { weekday: "narrow" })),
  );
  for (let n = 1; nth(n).getUTCMonth() === first.getUTCMonth(); n++) {
    const day = nth(n).toISOString().slice(0, 10);
    const done = day in days ? (days[day] ? "all done" : "done") : null;
    const values = {
      "data-done": done,
      "aria-current": day === date ? "date" : null,
      style: n === 1 ? `grid-column:${blanks + 1}` : null,
    };
    cells.push(h("span", values, `${n}`, h("i", { class: "unseen" }, done ?? "")));
  }
  return cells;
}

export default {
  place: "drawer",
  button: ["Today", "The deal and puzzles of the day", "M3 5h14v12H3zm0 4h14M7 3v3m6-3v3"],
  create({ link, close }) {
    const [result, tried] = [h("small"), h("small")];
    const task = (name: string, about: HTMLElement, action: string, start: () => void) =>
      button(h("span", {}, h("b", {}, name), about), { "data-offer": action }, () => {
        start();
        close();
      });
    const deal = task("Today's deal", result, "todays-deal", () =>
      link.send({ action: "new", today: true }),
    );
    const puzzles = task("Today's five puzzles", tried, "todays-puzzles", () =>
      link.send({ action: "todays-puzzles" }),
    );
    const left = h("small");
    const missed = task("Replay missed puzzles", left, "replay-missed", () =>
      link.send({ action: "replay-missed" }),
    );
    const line = h("code");
    const copy = copyButton("today's result", line, () => line.textContent ?? "");
    const share = h("div", { class: "line share" }, line, copy);

    let monthsBack = 0;
    const turn = (sign: string, name: string, step: number) =>
      button(sign, { "aria-label": name }, () => {
        monthsBack = Math.max(monthsBack + step, 0);
        update();
      });
    const [earlier, later] = [turn("‹", "Earlier month", 1), turn("›", "Later month", -1)];
    const [name, run, grid] = [title(""), h("b"), h("div", { class: "calendar" })];
    const changed = changeDetector();
    const ask = (open: boolean) => link.send({ action: "calendar", is_open: open });

    function update() {
      const { today, controls } = link.table;
      // Another view of this board may have closed its own panel.
      if (!today && !link.pending.length && controls.includes("today")) ask(true);
      deal.hidden = !controls.includes("new");
      share.hidden = !today?.line;
      missed.hidden = !today?.missed;
      if (!today || !changed([today, monthsBack])) return;
      setText(result, today.deal || `${today.rules} rules, and it can be won`);
      tried.replaceChildren(marks(today.marks));
      setText(left, `${today.missed} to go`);
      setText(line, today.line);
      const now = new Date(today.date);
      const first = utc(now.getUTCFullYear(), now.getUTCMonth() - monthsBack, 1);
      setText(name, named(first, { month: "short", year: "numeric" }));
      setText(run, today.run ? `${plural(today.run, "day")} running` : "");
      later.classList.toggle("idle", !monthsBack);
      grid.replaceChildren(...month(first, today));
    }

    function toggled(open: boolean) {
      monthsBack = 0;
      ask(open);
    }

    const element = panel(
      "Today",
      close,
      h("div", { class: "game-list" }, deal, puzzles),
      share,
      h("div", { class: "heading" }, name, run, h("div", { class: "line" }, earlier, later)),
      grid,
      h("div", { class: "game-list" }, missed),
      aside("Finish the deal or the puzzles to mark a day, and both for gold."),
      aside("Everyone gets the same, until midnight UTC."),
    );
    return { element, update, toggled };
  },
} satisfies Panel;
