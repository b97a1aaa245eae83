// Made from pyramid_widget/widget by `python -m tests.protocol`. Do not edit it.
import p0 from "../panels/new";
import p1 from "../panels/forecast";
import p2 from "../panels/room";
import p3 from "../panels/practice";
import p4 from "../panels/review";
import p5 from "../panels/odds";
import p6 from "../panels/moves";
import p7 from "../panels/today";
import p8 from "../panels/games";
import p9 from "../panels/piles";
import p10 from "../panels/options";
import p11 from "../panels/help";

export const PANELS = [
  { name: "new", isControl: true, ...p0 },
  { name: "forecast", isControl: false, ...p1 },
  { name: "room", isControl: false, ...p2 },
  { name: "practice", isControl: false, ...p3 },
  { name: "review", isControl: true, ...p4 },
  { name: "odds", isControl: true, ...p5 },
  { name: "moves", isControl: true, ...p6 },
  { name: "today", isControl: true, ...p7 },
  { name: "games", isControl: true, ...p8 },
  { name: "piles", isControl: false, ...p9 },
  { name: "options", isControl: true, ...p10 },
  { name: "help", isControl: false, ...p11 },
];
