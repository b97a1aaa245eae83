// Under the table: how the game ended and what it offers next, or the buttons of a line on show.
import { attributes, button, h, setText } from "./dom";
import type { Link } from "./link";
import type { Action } from "./protocol";
import { clockText, plural } from "./words";

export function createOutcome(link: Link, open: (drawer: string) => void) {
  const [title, detail] = [h("b"), h("span")];
  const words = h("span", { class: "outcome" }, title, " ", detail);
  const offer = (text: string, action: Action, values = {}) =>
    button(text, { "data-offer": action.action, ...values }, () => link.send(action));
  const review = offer("Review", { action: "review" });
  const again = offer("New deal", { action: "new" }, { class: "primary" });
  const offers = h("div", { class: "offers" }, review, again);

  let timer: number | undefined;
  let playing = false;
  const play = button("", { "data-offer": "play" }, () => run(!playing));
  const step = (text: string, action: "undo" | "redo", name: string) =>
    button(text, { "data-offer": name.toLowerCase(), "aria-label": name }, () => {
      run(false);
      link.send({ action });
    });
  const steps = [step("‹", "undo", "Back"), play, step("›", "redo", "Forward")];
  const retry = offer("Try again", { action: "retry" }, { class: "primary narrow-only" });
  const stepper = h(
    "div",
    { class: "offers" },
    ...steps,
    retry,
    offer("Close", { action: "close" }),
  );

  const next = button("", { "data-offer": "next-puzzle", class: "primary" }, () => {
    const { practice } = link.table;
    link.send({ action: "next-puzzle" });
    if (practice?.daily && !practice.marks.includes(null)) open("today");
  });
  const anew = offer("Try again", { action: "undo" });
  const quiz = h(
    "div",
    { class: "offers quiz" },
    next,
    anew,
    offer("Leave", { action: "close" }, { "data-offer": "leave" }),
  );

  function updateQuiz() {
    const { practice } = link.table;
    quiz.hidden = !practice;
    if (!practice) return;
    next.hidden = practice.marks[practice.at] === null;
    anew.hidden = practice.right !== false;
    setText(next, practice.at + 1 < practice.marks.length ? "Next" : "Finish");
  }

  function run(on: boolean) {
    playing = on;
    clearTimeout(timer);
    setText(play, on ? "Pause" : "Play");
    if (on) timer = window.setTimeout(advance, link.table.hint?.cards.length ? 900 : 450);
  }

  function advance() {
    const { show } = link.table;
    const more = !!show && show.at < show.last;
    if (more && !link.pending.length) link.send({ action: "step", to: show.at + 1 });
    run(more);
  }

  let kind: string | undefined;
  function update(asked: boolean) {
    const { status, position, played, clock, show, controls } = link.table;
    const par = link.table.review?.par ?? null;
    // Only the view that asked for a line runs it, or two views would double its speed.
    if (show?.kind !== kind || !show) run(show?.kind === "solver" && asked);
    kind = show?.kind;
    updateQuiz();
    stepper.hidden = !show || show.kind === "puzzle";
    retry.hidden = show?.kind !== "review";
    words.hidden = offers.hidden = status === "playing" || !!show;
    review.hidden = !controls.includes("review");
    again.hidden = !controls.includes("new");
    if (words.hidden) return;
    const won = status === "won";
    setText(title, won ? "You won!" : "No moves left.");
    const facts = won
      ? [plural(played, "move"), clockText(clock.seconds)]
      : [`Lost with ${plural(position.left, "card")} to go`];
    facts.push(`${position.score}${par === null ? "" : ` of a possible ${par}`} points`);
    setText(detail, facts.join(" · "));
    attributes(detail, {
      title: par === null ? null : "The most that this deal allows, seeing the stock",
    });
  }

  return { words, buttons: [offers, stepper, quiz], update, pause: () => run(false) };
}
