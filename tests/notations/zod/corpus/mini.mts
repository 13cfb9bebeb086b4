import * as z from "zod/mini";

const Base = z.object({ id: z.string(), size: z.number() });

export const functions = z.object({ a: z.optional(z.string()), b: z.nullable(z.int()), c: z._default(z.string(), "x") });
export const checks = z.object({ a: z.string().check(z.minLength(1), z.regex(/x/)), b: z.array(z.string()).check(z.maxLength(2)) });
export const reshaped = z.partial(z.extend(z.pick(Base, { id: true }), { more: z.boolean() }));
