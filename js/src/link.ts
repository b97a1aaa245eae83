// One model's line to Python: numbered gestures out, the table and acknowledgements back.
import {
  type Action,
  type Gesture,
  type Model,
  SWITCHES,
  type Switches,
  type Table,
} from "./protocol";

const ASK_AGAIN_AFTER = 800;

export type Link = ReturnType<typeof createLink>;

export function createLink(model: Model) {
  const client = `c${Math.random().toString(36).slice(2)}`;
  const listeners = new Set<() => void>();
  let [count, asked] = [0, false];

  const read = (): Table => JSON.parse(model.get("_table"));
  const notify = () => {
    for (const listener of listeners) listener();
  };
  const save = () => {
    try {
      model.save_changes();
    } catch {
      link.offline = true;
    }
    notify();
  };

  const link = {
    table: read(),
    /** When the table arrived, for the clock. */
    received: Date.now(),
    /** Gestures that Python has not acknowledged, and since when it has been silent about them. */
    pending: [] as Gesture[],
    waitingSince: 0,
    offline: false,

    option: <K extends keyof Switches>(name: K) => model.get(name) as Switches[K],

    set<K extends keyof Switches>(name: K, value: Switches[K]) {
      model.set(name, value as never);
      save();
    },

    send(action: Action) {
      if (!link.pending.length) link.waitingSince = Date.now();
      link.pending = [...link.pending, { ...action, client, n: ++count, deal: link.table.deal }];
      model.set("_gestures", link.pending);
      save();
    },

    /** Some hosts lose what Python sends from a thread, so a page that is waiting asks for it. */
    askAgain() {
      const waiting = link.table.unsettled || link.pending.length;
      const quiet = Date.now() - Math.max(link.received, link.waitingSince) > ASK_AGAIN_AFTER;
      if (!waiting || !quiet || asked || link.kernel() === "gone") return;
      asked = true;
      try {
        model.send({});
      } catch {
        link.offline = true;
      }
    },

    /** What the host says of the kernel. Only Jupyter's own hosts say anything. */
    kernel(): "gone" | "busy" | "unknown" {
      const { kernel } = (model.widget_manager ?? {}) as { kernel?: { status: string } | null };
      if (
        link.offline ||
        kernel === null ||
        /dead|restarting|terminating/.test(kernel?.status ?? "")
      )
        return "gone";
      const connected = (kernel as { connectionStatus?: string })?.connectionStatus === "connected";
      return connected && kernel?.status === "busy" ? "busy" : "unknown";
    },

    subscribe(listener: () => void) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };

  model.on("change:_table", () => {
    link.table = read();
    link.received = Date.now();
    link.offline = asked = false;
    const acknowledged = link.table.acks[client] ?? 0;
    if (link.pending.some((gesture) => gesture.n <= acknowledged)) link.waitingSince = Date.now();
    link.pending = link.pending.filter((gesture) => gesture.n > acknowledged);
    notify();
  });
  for (const name of SWITCHES) model.on(`change:${name}`, notify);
  // Jupyter's own event, when the kernel restarts.
  model.on("comm_live_update", () => {
    link.offline = true;
    notify();
  });
  return link;
}
