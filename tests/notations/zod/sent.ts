// Schemas to send through each SDK, in the spelling that Zod 3 and Zod 4 share.
import { z } from "zod";

export const plain = z.object({ why: z.string().describe("Why"), pick: z.enum(["a", "b"]), inner: z.object({ ok: z.boolean() }) });
export const optional = z.object({ a: z.string().optional() });
export const nullable = z.object({ a: z.string().nullable(), b: z.enum(["x"]).nullable(), c: z.object({ d: z.number() }).nullable() });
export const nullish = z.object({ a: z.string().nullish() });
export const defaulted = z.object({ a: z.string().default("x") });
export const integer = z.object({ a: z.number().int() });
export const bounds = z.object({ a: z.number().int().min(1).max(5), b: z.number().positive(), c: z.string().min(1).max(9) });
export const list = z.object({ a: z.array(z.string()).min(2).max(3), b: z.array(z.object({ c: z.string() })).min(1) });
export const formats = z.object({ a: z.string().email(), b: z.string().url(), c: z.string().uuid(), d: z.string().datetime() });
export const pattern = z.object({ a: z.string().regex(/^x+$/) });
export const literal = z.object({ a: z.literal("x") });
export const record = z.object({ a: z.record(z.string(), z.number()) });
export const loose = z.object({ a: z.string() }).passthrough();
export const anything = z.object({ a: z.any() });
export const tuple = z.object({ a: z.tuple([z.string(), z.number()]) });
export const union = z.object({ a: z.union([z.string(), z.number()]) });
export const tagged = z.object({
  a: z.discriminatedUnion("kind", [z.object({ kind: z.literal("x") }), z.object({ kind: z.literal("y"), n: z.number() })]),
});
export const rootArray = z.array(z.object({ a: z.string() }));
