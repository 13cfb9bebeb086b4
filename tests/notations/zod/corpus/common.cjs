const { z } = require("zod");
const { string, object: shape } = require("zod");

const required = z.object({ a: z.string() });
const destructured = shape({ a: string().optional() });

module.exports = { required, destructured };
