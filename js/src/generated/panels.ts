// Made from pyramid_widget/widget by `python -m tests.protocol`. Do not edit it.
import p0 from "../panels/new";
import p1 from "../panels/forecast";
import p2 from "../panels/review";
import p3 from "../panels/odds";
import p4 from "../panels/moves";
import p5 from "../panels/games";
import p6 from "../panels/piles";
import p7 from "../panels/options";
import p8 from "../panels/help";

export const PANELS = [
  { name: "new", isControl: true, ...p0 },
  { name: "forecast", isControl: false, ...p1 },
  { name: "review", isControl: true, ...p2 },
  { name: "odds", isControl: true, ...p3 },
  { name: "moves", isControl: true, ...p4 },
  { name: "games", isControl: true, ...p5 },
  { name: "piles", isControl: false, ...p6 },
  { name: "options", isControl: true, ...p7 },
  { name: "help", isControl: false, ...p8 },
];
