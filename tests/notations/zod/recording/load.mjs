// Load a TypeScript module against the packages installed beside this file.
import { buildSync } from "esbuild";
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

export async function load(path, zod = "zod") {
  const outfile = `built/${zod}/${basename(path)}.cjs`;
  buildSync({ entryPoints: [path], outfile, bundle: true, platform: "node", external: ["zod"], logLevel: "error" });
  writeFileSync(outfile, readFileSync(outfile, "utf8").replaceAll('require("zod")', `require("${zod}")`));
  return (await import(`./${outfile}`)).default;
}

// One entry to a line, so that a change shows as the entries that changed.
export function save(path, entries) {
  const lines = Object.entries(entries).map(([name, value]) => `${JSON.stringify(name)}: ${JSON.stringify(value)}`);
  writeFileSync(path, `{\n${lines.join(",\n")}\n}\n`);
}
