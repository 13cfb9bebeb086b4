import * as z from "zod/v4";

const UNIT = "kg";
const KINDS = ["bug", "idea"];

export const optional = z.object({ a: z.string().optional(), b: z.optional(z.number()), c: z.string() });
export const allOptional = z.object({ a: z.string().optional() });
export const nullable = z.object({ a: z.string().nullable(), b: z.nullable(z.int()), c: z.enum(["x"]).nullable() });
export const nullish = z.object({ a: z.string().nullish(), b: z.nullish(z.array(z.string())) });
export const optionalInsideNullable = z.object({ a: z.string().optional().nullable(), b: z.string().nullable().optional() });
export const defaults = z.object({ a: z.string().default("x"), b: z.number().default(0), c: z.boolean().default(false) });
export const richDefaults = z.object({
  a: z.array(z.string()).default([]),
  b: z.object({ n: z.number() }).default({ n: 1 }),
  c: z.string().nullable().default(null),
  d: z.array(z.number()).default(() => [1, 2]),
});
export const prefault = z.object({ a: z.string().prefault("x"), b: z.string().transform((s) => s.length).prefault("y") });
export const caught = z.object({ a: z.number().catch(0), b: z.string().optional().catch("x") });
export const nonoptional = z.object({ a: z.string().optional().nonoptional() });
export const readonly = z.object({ a: z.array(z.string()).readonly(), b: z.string().brand<"Id">() });
export const describedEverywhere = z.object({
  a: z.string().describe("inner").optional(),
  b: z.string().optional().describe("outer"),
  c: z.string().describe("inner").nullable(),
  d: z.string().nullable().describe("outer"),
  e: z.string().describe("first").min(1).describe("second"),
  f: z.string().describe("inner").default("x").describe("outer"),
});
export const describedRoot = z.object({ a: z.string() }).describe("The answer");
export const builtDescriptions = z.object({
  a: z.number().describe(`Weight in ${UNIT}, at most ${2 * 5}`),
  b: z.string().describe("One of " + KINDS.join(", ") + "."),
  c: z.string().describe(`
    Two
    lines`.trim()),
  d: z.string().describe(["x", "y"].map((word) => `- ${word}`).join("\n")),
});
export const escapes = z.object({ "naïve/key~": z.string().describe('It\'s \u00e9\t\x41 \u{1F600} \ud83d\ude00 "ok"') });
export const meta = z.object({ a: z.string().meta({ title: "A", description: "d", examples: ["x"], deprecated: true }) });
export const metaMerges = z.object({ a: z.string().describe("d").meta({ title: "T" }) }).meta({ title: "Root" });
export const refined = z.object({ a: z.string().refine((s) => s.length > 1), b: z.number().superRefine(() => {}) }).refine(() => true);
export const transformed = z.object({ a: z.string().transform((s) => s.length), b: z.string().optional().transform((s) => s ?? "") });
export const transformDropsDefault = z.object({ a: z.string().transform((s) => s.length).default(1), b: z.string().default("x").transform(Number) });
export const piped = z.object({ a: z.string().pipe(z.string().min(3)), b: z.pipe(z.number(), z.number().int()) });
export const preprocessed = z.object({ a: z.preprocess((v) => String(v), z.string().min(1)), b: z.preprocess((v) => v, z.number().optional()) });
export const rootTransform = z.object({ a: z.string() }).transform(({ a }) => a);
export const codec = z.object({ at: z.codec(z.iso.date(), z.date(), { decode: (s) => new Date(s), encode: (d) => d.toJSON() }) });
export const unwrapped = z.object({ a: z.string().optional().unwrap(), b: z.array(z.int()).element });
export const checks = z.object({ a: z.string().check(z.minLength(2), z.maxLength(4)), b: z.number().check(z.gte(1)) });
export const brokenChain = z
  // Chains often break after the `z`.
  .object({
    a: z
      .string() /* why not */
      .max(3)
      .optional(),
  });
export const casts = (<any>z.object({ a: z.string()! as z.ZodString })) satisfies z.ZodType;
