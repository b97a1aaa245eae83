// Small helpers for making and updating elements. Strings always go in as text, never as HTML.
type Value = string | number | boolean | null | undefined;
export type Child = Node | string;

/** Set attributes that differ. Null and undefined remove one. */
export function attributes<E extends Element>(element: E, values: Record<string, Value>): E {
  for (const [name, value] of Object.entries(values)) {
    if (value === null || value === undefined) element.removeAttribute(name);
    else if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`);
  }
  return element;
}

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  values: Record<string, Value> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = attributes(document.createElement(tag), values);
  element.append(...children);
  return element;
}

export function svg(tag: string, values: Record<string, Value>, ...children: Child[]): SVGElement {
  const element = attributes(document.createElementNS("http://www.w3.org/2000/svg", tag), values);
  element.append(...children);
  return element;
}

export function button(text: Child, values: Record<string, Value>, onClick: () => void) {
  const element = h("button", { type: "button", tabindex: 0, ...values }, text); // Safari needs it
  element.addEventListener("click", onClick);
  return element;
}

export function checkbox(text: string, values: Record<string, Value>, set: (on: boolean) => void) {
  const input = h("input", { type: "checkbox", tabindex: 0, ...values });
  input.addEventListener("change", () => set(input.checked));
  return { input, element: h("label", { class: "check" }, input, text) };
}

export function setText(element: Element, text: string) {
  if (element.textContent !== text) element.textContent = text;
}

/** A function that is true when its argument differs from the last one's. */
export function changeDetector() {
  let last: string | undefined;
  return (value: unknown) => {
    const before = last;
    last = JSON.stringify(value);
    return before !== last;
  };
}

/** A button that copies text, or selects it where the host forbids the clipboard. */
export function copyButton(name: string, source: HTMLElement, text: () => string) {
  const element = button("Copy", { "aria-label": `Copy ${name}` }, async () => {
    try {
      await navigator.clipboard.writeText(text());
      setText(element, "Copied");
    } catch {
      getSelection()?.selectAllChildren(source);
      setText(element, "Press Ctrl+C");
    }
  });
  element.addEventListener("blur", () => setText(element, "Copy"));
  return element;
}
