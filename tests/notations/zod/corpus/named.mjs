import { array, enum as oneOf, object, z as zod } from "zod";

export const namedImports = object({ a: array(oneOf(["x", "y"])), b: zod.boolean() });
