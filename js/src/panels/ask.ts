// A question that the player answers with a probability before each draw.
import { button, h, setText } from "../dom";
import type { Link } from "../link";
import { panel } from "./panel";

export function createAsk(link: Link) {
  const [question, news] = [h("p", { class: "question" }), h("p", { role: "status" })];
  const range = { min: 0, max: 100, value: 50, tabindex: 0 };
  const slider = h("input", { type: "range", ...range, "aria-label": "Your chance" });
  const number = h("input", { type: "number", ...range, step: "any", required: "" });
  number.ariaLabel = "Your chance, in percent";
  slider.addEventListener("input", () => {
    number.value = slider.value;
  });
  number.addEventListener("input", () => {
    slider.value = number.value;
  });
  // So that typing replaces the last forecast.
  number.addEventListener("focus", () => number.select());
  const answer = () =>
    number.reportValidity() && link.send({ action: "predict", chance: number.valueAsNumber / 100 });
  const send = button("Predict", { "data-action": "predict", class: "primary" }, answer);
  const form = h("div", { class: "line" }, slider, number, "%", send);
  for (const input of [slider, number]) {
    input.addEventListener("keydown", (event) => event.key === "Enter" && answer());
  }
  const element = panel("Predict", null, question, form, news);

  function update() {
    const { ask, show } = link.table;
    element.hidden = !ask || !!show;
    if (!ask) return;
    setText(question, ask.question);
    const withheld = ask.waiting && link.option("show_odds") && "The odds wait for your forecast.";
    setText(news, [...ask.lines, withheld].filter(Boolean).join("\n"));
    send.classList.toggle("idle", !ask.waiting);
  }

  return { element, update, focus: () => number.focus({ preventScroll: true }) };
}
