// The line under the table, what a screen reader hears, and the notice for a silent kernel.
import { attributes, button, copyButton, h, setText } from "./dom";
import type { Link } from "./link";
import type { Table } from "./protocol";
import { aloud, announcement, plural } from "./words";

const WAITING_AFTER = 600;
const WORRIED_AFTER = 10_000;

export function createNotices(link: Link, root: HTMLElement) {
  const [message, tags] = [h("span", { class: "message" }), h("span", { class: "tags" })];
  /** The chance to win, for a board whose odds panel lies out of sight beneath it. */
  const glance = h("b", { class: "glance narrow-only", "aria-hidden": true });
  const voice = h("div", { class: "unseen", role: "status" });
  const back = button("Back to your last game", { "data-offer": "take-back-deal" }, () =>
    link.send({ action: "take-back-deal" }),
  );
  const about = {
    "data-offer": "solver-hint",
    title: "A hint from the solver, which sees the stock",
  };
  const solver = button("Solver", about, () => link.send({ action: "solver-hint" }));
  const offer = h("div", { class: "offers" }, back, solver);
  const [trouble, code] = [h("span"), h("code", { tabindex: 0 })];
  const copy = copyButton("the line of Python", code, () => link.table.resume);
  const rescue = h("div", { class: "rescue", role: "alert" }, trouble, code, copy);

  function tick() {
    const { table } = link;
    const silence = link.pending.length ? Date.now() - link.waitingSince : 0;
    const kernel = link.kernel();
    const state = kernel === "gone" ? "disconnected" : silence > WAITING_AFTER ? "waiting" : "live";
    attributes(root, { "data-link": state });
    const why = kernel === "busy" ? "which is busy" : "which has not answered";
    const waiting = `Waiting for Python, ${why}. ${plural(link.pending.length, "click")} queued.`;
    const unsaved = table.trouble && `${table.trouble} It tries again after each move.`;
    const usual = table.review?.why ?? (table.played ? "" : table.opening);
    const live = table.message?.text ?? table.show?.caption ?? unsaved ?? usual;
    setText(message, { disconnected: "Disconnected.", waiting, live }[state]);
    const tone = table.message?.tone ?? (unsaved && !table.show ? "refusal" : null);
    attributes(message, { "data-tone": state === "live" ? tone : "note" });
    rescue.hidden = kernel !== "gone" && (silence < WORRIED_AFTER || kernel === "busy");
    if (rescue.hidden) return;
    const cause =
      kernel === "gone" ? "The kernel has stopped or restarted." : "If the kernel has gone:";
    setText(trouble, `${cause} ${table.how_to_resume}`);
    code.hidden = copy.hidden = !table.resume;
    setText(code, table.resume);
  }

  function update(before: Table) {
    const { table } = link;
    setText(tags, table.tags.join("\n"));
    const figure = table.odds?.chances?.figure;
    setText(glance, figure ? `By the hints: ${figure}` : "");
    glance.hidden = !figure;
    attributes(tags, { title: table.about_tags || null });
    back.hidden = table.message?.leads_to !== "take-back-deal";
    solver.hidden =
      table.message?.leads_to !== "solver-hint" || !table.controls.includes("solver-hint");
    offer.hidden = back.hidden && solver.hidden;
    tags.hidden = !!table.show || !back.hidden;
    const news = table.message?.id !== before.message?.id ? table.message?.text : "";
    const caption = table.show?.caption !== before.show?.caption ? table.show?.caption : "";
    const spoken = `${announcement(before, table)} ${aloud(news || caption || "")}`.trim();
    // A new node each time, so that the same words are announced again.
    if (spoken) voice.replaceChildren(h("span", {}, spoken));
    tick();
  }

  return { message, glance, tags, offer, rescue, voice, update, tick };
}
