// A question that the player answers with a probability before each draw.
import { attributes, button, h, setText } from "../dom";
import { percent, readChance } from "../percentages";
import type { Panel } from "./panel";

const FORMS = "Type 1/4, 0.25 or 25%";

export default {
  place: "top",
  create({ link }) {
    const [question, news] = [h("p", { class: "question" }), h("p", { role: "status" })];
    const slider = h("input", {
      type: "range",
      value: 50,
      tabindex: 0,
      "aria-label": "Your chance",
    });
    const typed = h("input", { type: "text", value: "50%", tabindex: 0, maxlength: 20 });
    attributes(typed, { "data-option": "forecast", "aria-label": `Your chance. ${FORMS}` });
    const send = button("", { "data-action": "predict", class: "primary" }, answer);

    /** The button says what was understood, before it is sent. */
    function read() {
      const chance = readChance(typed.value);
      setText(send, chance === null ? "Predict" : `Predict ${percent(chance)}`);
      typed.setCustomValidity(chance === null ? `${FORMS}: a chance from 0 to 100%.` : "");
      if (chance !== null) slider.value = `${100 * chance}`;
      return chance;
    }

    function answer() {
      const chance = read();
      if (chance === null) typed.reportValidity();
      else link.send({ action: "predict", chance });
    }

    slider.addEventListener("input", () => {
      typed.value = `${slider.value}%`;
      read();
    });
    typed.addEventListener("input", read);
    // So that typing replaces the last forecast.
    typed.addEventListener("focus", () => typed.select());
    for (const input of [slider, typed]) {
      input.addEventListener("keydown", (event) => event.key === "Enter" && answer());
    }
    read();
    const form = h("div", { class: "line" }, slider, typed, send);
    const named = { class: "predict", role: "group", "aria-label": "Predict" };
    const element = h("div", named, question, form, news);

    function update() {
      const { forecast } = link.table;
      element.hidden = !forecast;
      if (!forecast) return;
      setText(question, forecast.question);
      const withheld = forecast.waiting && link.option("show_odds") && "The odds wait for you.";
      const lines = [forecast.news || `${FORMS}.`, forecast.score, withheld];
      form.hidden = news.hidden = forecast.room;
      setText(news, lines.filter(Boolean).join(" "));
      send.classList.toggle("idle", !forecast.waiting);
    }

    return { element, update };
  },
} satisfies Panel;
