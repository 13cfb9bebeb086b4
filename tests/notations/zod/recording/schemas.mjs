// Record what Zod itself makes of every schema that the corpus exports.
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { load, save } from "./load.mjs";

const { z } = createRequire(import.meta.url)("zod");
const folder = process.argv[2];
const expected = {};
for (const file of readdirSync(`${folder}/corpus`).sort()) {
  if (!/\.[cm]?[jt]sx?$/.test(file)) continue;
  for (const [name, value] of Object.entries(await load(`${folder}/corpus/${file}`))) {
    if (value?._zod) expected[`${file}::${name}`] = z.toJSONSchema(value, { io: "input" });
  }
}
save(`${folder}/expected/schemas.json`, expected);
