// Made from pyramid_widget/widget by `python -m tests.protocol`. Do not edit it.
import p0 from "../panels/new";
import p1 from "../panels/forecast";
import p2 from "../panels/room";
import p3 from "../panels/review";
import p4 from "../panels/odds";
import p5 from "../panels/moves";
import p6 from "../panels/games";
import p7 from "../panels/piles";
import p8 from "../panels/options";
import p9 from "../panels/help";

export const PANELS = [
  { name: "new", isControl: true, ...p0 },
  { name: "forecast", isControl: false, ...p1 },
  { name: "room", isControl: false, ...p2 },
  { name: "review", isControl: true, ...p3 },
  { name: "odds", isControl: true, ...p4 },
  { name: "moves", isControl: true, ...p5 },
  { name: "games", isControl: true, ...p6 },
  { name: "piles", isControl: false, ...p7 },
  { name: "options", isControl: true, ...p8 },
  { name: "help", isControl: false, ...p9 },
];
