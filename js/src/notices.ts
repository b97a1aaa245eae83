// The line under the table, what a screen reader hears, and the notice for a silent kernel.
import { attributes, copyButton, h, setText } from "./dom";
import type { Link } from "./link";
import type { Table } from "./protocol";
import { aloud, announcement, plural } from "./words";

const WAITING_AFTER = 600;
const WORRIED_AFTER = 10_000;
const OPENING = "Pair exposed cards that total 13. A king goes alone.";

export function createNotices(link: Link, root: HTMLElement) {
  const [message, tags] = [h("span", { class: "message" }), h("span", { class: "tags" })];
  const voice = h("div", { class: "unseen", role: "status" });
  const unsaved = h("div", { class: "rescue", role: "alert" });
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
    const live =
      table.message?.text ?? table.show?.caption ?? table.why ?? (table.played ? "" : OPENING);
    setText(message, { disconnected: "Disconnected. See below to play on.", waiting, live }[state]);
    attributes(message, { "data-tone": state === "live" ? table.message?.tone : "note" });
    rescue.hidden = kernel !== "gone" && (silence < WORRIED_AFTER || kernel === "busy");
    if (rescue.hidden) return;
    const kept = table.journal && !table.trouble;
    const cause =
      kernel === "gone" ? "The kernel has stopped or restarted." : "If the kernel has gone:";
    const how =
      table.seed === null ? "Make the game again from its deal, then run this" : "Run this";
    setText(trouble, `${cause} ${kept ? "Run the cell again" : `${how} in a cell`} to play on.`);
    code.hidden = copy.hidden = kept;
    setText(code, table.resume);
  }

  function update(before: Table) {
    const { table } = link;
    setText(
      tags,
      [table.winnableOnly && "winnable", table.assisted && "assisted"].filter(Boolean).join(" · "),
    );
    tags.hidden = !!table.show;
    unsaved.hidden = !table.trouble;
    setText(unsaved, table.trouble ?? "");
    const news = table.message?.id !== before.message?.id ? table.message?.text : "";
    const caption = table.show?.caption !== before.show?.caption ? table.show?.caption : "";
    const spoken = `${announcement(before, table)} ${aloud(news || caption || "")}`.trim();
    // A new node each time, so that the same words are announced again.
    if (spoken) voice.replaceChildren(h("span", {}, spoken));
    tick();
  }

  return { message, tags, alerts: [unsaved, rescue, voice], update, tick };
}
