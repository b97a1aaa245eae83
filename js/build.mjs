// Bundles the board into the Python package. With --check, it fails if that copy is stale, and
// with --watch, it bundles again whenever a source changes.
import { readFileSync, watch, writeFileSync } from "node:fs";
import { build } from "esbuild";

const BUNDLE = "../pyramid_widget/widget/static/board.js";
const MOST_BYTES = 80_000;
const options = { bundle: true, minify: true, write: false, target: ["es2022", "safari16"] };

async function bundle() {
  // The styles go into the board's shadow root, so they travel as a string inside the script.
  const styles = await build({ ...options, entryPoints: ["src/styles/index.css"] });
  const script = await build({
    ...options,
    entryPoints: ["src/index.ts"],
    format: "esm",
    define: { STYLES: JSON.stringify(styles.outputFiles[0].text) },
  });
  const { text, contents } = script.outputFiles[0];
  if (contents.length >= MOST_BYTES) throw new Error(`the bundle is ${contents.length} bytes`);
  if (!process.argv.includes("--check")) writeFileSync(BUNDLE, text);
  else if (readFileSync(BUNDLE, "utf8") !== text) throw new Error("stale bundle: npm run build");
  console.log(`board.js: ${contents.length} bytes`);
}

if (process.argv.includes("--watch")) {
  const again = () => bundle().catch((error) => console.error(error.message));
  let timer = setTimeout(again);
  // An editor's save is several events.
  watch("src", { recursive: true }, () => {
    clearTimeout(timer);
    timer = setTimeout(again, 100);
  });
} else await bundle();
