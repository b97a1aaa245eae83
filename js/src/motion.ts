// The animations that CSS transitions cannot do. None of them holds up input.

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const AT_STOCK = { translate: "calc(var(--from-x) * 100%) calc(var(--from-y) * 100%)" };
const EASING = "cubic-bezier(.2,.7,.3,1)";

function run(element: Element, frames: Keyframe[], options: KeyframeAnimationOptions) {
  return reducedMotion.matches ? null : element.animate(frames, { fill: "backwards", ...options });
}

/** Turn a card over, to its face or away from it. */
function flip(card: HTMLElement, options: KeyframeAnimationOptions) {
  run(card, [{ scale: "1 1" }, { scale: "0.02 1.06" }, { scale: "1 1" }], options);
  const back = [1, 1, 0, 0].map((opacity, i) => ({ opacity, offset: [0, 0.5, 0.5, 1][i] }));
  if (card.lastElementChild) run(card.lastElementChild, back, options);
}

export function fromStock(card: HTMLElement, delay = 0) {
  const duration = 240;
  run(card, [{ ...AT_STOCK, offset: 0 }], { duration, delay, easing: EASING });
  // While it is still over the stock, a click there is for the stock.
  run(card, [{ pointerEvents: "none" }, { pointerEvents: "none" }], { duration: 140, delay });
  flip(card, { duration, delay });
}

export function toStock(card: HTMLElement, delay: number) {
  const options = { duration: 240, delay, fill: "both" } as const;
  flip(card, { ...options, direction: "reverse" });
  const animation = run(card, [AT_STOCK], { ...options, easing: EASING });
  if (animation) animation.onfinish = animation.oncancel = () => card.remove();
  else card.remove();
}

export function shake(element: Element) {
  const frames = [0, -3, 3, -2, 2, 0].map((degrees) => ({ rotate: `${degrees}deg` }));
  run(element, frames, { duration: 300 });
}

/** The discard fans out into a sunburst, and gathers again. */
export function celebrate(cards: HTMLElement[]) {
  cards.forEach((card, i) => {
    const angle = (i / cards.length) * 2 * Math.PI;
    const out = {
      translate: [
        `calc((var(--width) - 1) * ${50 + 39 * Math.sin(angle)}%)`,
        `calc((var(--height) - 1) * ${50 - 43 * Math.cos(angle)}%)`,
      ].join(" "),
      rotate: `${angle}rad`,
      scale: 0.8,
      visibility: "visible",
    };
    const frames = [
      { ...out, offset: 0.2, easing: "linear" },
      { ...out, offset: 0.8, easing: "ease-in" },
    ];
    run(card, frames, { duration: 3200, delay: 200 + i * 22, fill: "none" });
  });
}
