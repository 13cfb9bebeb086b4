import { z } from "zod";

const MAX = 1_000;
enum Level { Low, Mid = 5, High }
enum Tone { Warm = "warm", Cold = "cold" }
const Sizes = { small: "S", large: "L" } as const;
const COLOURS = ["red", "green"] as const;
const Fruit = z.enum(["apple", "pear", "plum"]);

export const primitives = z.object({ a: z.string(), b: z.number(), c: z.boolean(), d: z.null() });
export const anything = z.object({ a: z.any(), b: z.unknown(), c: z.never().optional() });
export const stringBounds = z.object({ a: z.string().min(1).max(80), b: z.string().length(2), c: z.string().nonempty() });
export const tightestBound = z.object({ a: z.string().min(5).min(2).max(9).max(20), b: z.number().max(3).max(8) });
export const boundsWithMessages = z.object({ a: z.string({ error: "no" }).min(1, "empty").max(5, { message: "long" }) });
export const regex = z.object({ code: z.string().regex(/^[A-Z]{2}\/\d+$/i), built: z.string().regex(new RegExp("^a/\\d$")) });
export const twoPatterns = z.object({ code: z.string().regex(/^a/).regex(/z$/) });
export const affixes = z.object({ a: z.string().startsWith("a.b"), b: z.string().endsWith(".pdf"), c: z.string().includes("@") });
export const cased = z.object({ a: z.string().lowercase(), b: z.string().uppercase(), c: z.string().trim().toLowerCase() });
export const methodFormats = z.object({ a: z.string().email(), b: z.string().url(), c: z.string().uuid(), d: z.string().datetime() });
export const topLevelFormats = z.object({ a: z.email(), b: z.url(), c: z.uuid(), d: z.guid(), e: z.httpUrl(), f: z.hostname() });
export const uuidVersions = z.object({ a: z.uuidv4(), b: z.uuidv7(), c: z.uuid({ version: "v6" }) });
export const identifiers = z.object({ a: z.cuid(), b: z.cuid2(), c: z.ulid(), d: z.nanoid(), e: z.xid(), f: z.ksuid() });
export const network = z.object({ a: z.ipv4(), b: z.ipv6(), c: z.cidrv4(), d: z.cidrv6(), e: z.mac(), f: z.e164() });
export const encodings = z.object({ a: z.base64(), b: z.base64url(), c: z.hex(), d: z.jwt(), e: z.emoji() });
export const iso = z.object({ a: z.iso.date(), b: z.iso.time(), c: z.iso.datetime(), d: z.iso.duration() });
export const isoOptions = z.object({
  a: z.iso.datetime({ offset: true }),
  b: z.iso.datetime({ local: true }),
  c: z.iso.datetime({ precision: 3 }),
  d: z.iso.time({ precision: -1 }),
  e: z.iso.time({ precision: 0 }),
});
export const dateMethods = z.object({ a: z.string().date(), b: z.string().time(), c: z.string().duration() });
export const formatWithBounds = z.object({ a: z.email().max(64).describe("Sender"), b: z.url().min(8), c: z.email().regex(/org$/) });
export const integers = z.object({ a: z.int(), b: z.number().int(), c: z.number().int().min(1).max(5), d: z.number().safe() });
export const sizedNumbers = z.object({ a: z.int32(), b: z.uint32(), c: z.float32(), d: z.float64() });
export const signs = z.object({ a: z.number().positive(), b: z.number().negative(), c: z.number().nonpositive(), d: z.int().positive() });
export const openBounds = z.object({ a: z.number().gt(0).lt(1), b: z.number().gte(-1.5).lte(1e3), c: z.number().gt(0).min(3) });
export const steps = z.object({ a: z.number().multipleOf(0.5), b: z.number().step(2).multipleOf(3), c: z.number().finite() });
export const computedBounds = z.object({ a: z.number().max(MAX * 2 - 1), b: z.number().min(-MAX), c: z.number().max(0xff), d: z.number().max(2 ** 8) });
export const coerced = z.object({ a: z.coerce.number().min(0), b: z.coerce.string(), c: z.coerce.boolean() });
export const enums = z.object({ a: z.enum(["x", "y"]), b: z.enum(["only"]), c: z.enum([...COLOURS, "other"]) });
export const nativeEnums = z.object({ a: z.enum(Level), b: z.nativeEnum(Tone), c: z.enum(Sizes) });
export const enumsFromObjects = z.object({ a: z.enum(Object.keys(Sizes) as [string]), b: z.enum(Object.values(Sizes)) });
export const enumMembers = z.object({ a: z.literal(Tone.Warm), b: z.enum([Tone.Cold, Fruit.enum.pear]), c: z.enum(Fruit.options) });
export const enumSubsets = z.object({ a: Fruit.exclude(["pear"]), b: Fruit.extract(["plum", "apple"]) });
export const literals = z.object({ a: z.literal("x"), b: z.literal(3), c: z.literal(true), d: z.literal(null), e: z.literal(-0.5) });
export const literalLists = z.object({ a: z.literal(["x", "y"]), b: z.literal([1, 2]), c: z.literal(["x", 1, null]) });
export const mappedLiterals = z.object({ a: z.union(COLOURS.map((colour) => z.literal(colour)) as any) });
export const rootString = z.string().min(2).describe("A title");
export const rootEnum = z.enum(["yes", "no"]);
export const stringbool = z.object({ flag: z.stringbool() });
