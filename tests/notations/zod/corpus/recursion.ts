import { z } from "zod";

export const lazyRoot: z.ZodType = z.lazy(() => z.object({ name: z.string(), children: z.array(lazyRoot) }));
export const lazyField: z.ZodType = z.object({ value: z.number(), next: z.lazy(() => lazyField).nullable() });
export const getter = z.object({
  name: z.string(),
  get parts() {
    return z.array(getter).optional();
  },
});
export const holdsRecursive = z.object({ tree: lazyField, other: getter.describe("Another") });
export const author: z.ZodType = z.object({ posts: z.array(z.lazy(() => post)) });
export const post: z.ZodType = z.object({ author: z.lazy(() => author).optional() });
export const expression: z.ZodType = z.lazy(() =>
  z.union([z.number(), z.object({ left: expression, right: expression })]),
);
export const holdsExpression = z.object({ formula: expression.describe("The sum") });
export const lazyWithoutCycle = z.object({ a: z.lazy(() => z.string().optional()) });

const Tag = z.object({ label: z.string() }).meta({ id: "Tag", description: "A tag" });
const Code = z.string().meta({ id: "Code" });
export const definitions = z.object({ a: Tag, b: z.array(Tag), c: Tag.optional(), d: Tag.nullable() });
export const definitionVariants = z.object({ a: Tag.describe("Main"), b: Code.min(2), c: Code.default("x") });
export const rootWithId = z.object({ a: z.string() }).meta({ id: "Answer" });
