import { Type } from "@sinclair/typebox";

const said = { description: "Said" };
enum Size { Small = "s", Large = "l" }
const label = (names: string[]) => Type.Unsafe({ type: "string", enum: names });

export const Base = Type.Object(
  { name: Type.String({ minLength: 1 }), age: Type.Optional(Type.Integer(said)) },
  { title: "Base", additionalProperties: false },
);
export const Empty = Type.Object({});
export const Scalars = Type.Object({
  ratio: Type.Number({ minimum: 0, maximum: 1 }),
  done: Type.Boolean({ default: false }),
  nothing: Type.Null(),
  any: Type.Any(),
  unknown: Type.Unknown(said),
  never: Type.Optional(Type.Never()),
  fixed: Type.Readonly(Type.String()),
});
export const Labels = Type.Object({
  one: Type.Literal("a", said),
  number: Type.Literal(1),
  some: Type.Union([Type.Literal("a"), Type.Literal(true), Type.Null()], said),
  single: Type.Union([Type.String()], said),
  size: Type.Enum(Size),
  own: label(["x", "y"]),
  key: Type.KeyOf(Base),
});
export const Collections = Type.Object({
  list: Type.Array(Base, { maxItems: 3 }),
  pair: Type.Tuple([Type.String(), Type.Number()], said),
  byName: Type.Record(Type.String(), Type.Any(), said),
  byNumber: Type.Record(Type.Number(), Type.String()),
  byLabel: Type.Record(Type.Union([Type.Literal("a"), Type.Literal("b")]), Type.Null()),
});
export const Both = Type.Intersect([Base, Empty], said);
export const Loose = Type.Partial(Base);
export const Whole = Type.Required(Base);
export const Picked = Type.Pick(Base, ["age"]);
export const Rest = Type.Omit(Base, ["age"]);
export const Spread = Type.Object({ id: Type.String(), ...Base.properties });
