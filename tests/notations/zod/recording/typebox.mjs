// Record what both generations of TypeBox make of their corpus.
import { buildSync } from "esbuild";
import { save } from "./load.mjs";

const folder = process.argv[2];
const expected = {};
for (const name of ["@sinclair/typebox", "typebox"]) {
  const outfile = `built/${name}.mjs`;
  const alias = name === "typebox" ? { "@sinclair/typebox": name } : {};
  buildSync({ entryPoints: [`${folder}/corpus.ts`], outfile, bundle: true, format: "esm", alias, nodePaths: ["node_modules"] });
  for (const [key, value] of Object.entries(await import(`./${outfile}`))) expected[`${name} ${key}`] = value;
}
save(`${folder}/expected.json`, expected);
