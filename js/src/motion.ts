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

/** Spring into sight. */
export function arrive(element: Element, delay = 0) {
  const frames = [{ opacity: 0, scale: 0.6 }, { opacity: 1, scale: 1.06 }, { scale: 1 }];
  run(element, frames, { duration: 320, delay, easing: EASING });
}
