import { z } from "zod";

export const CURRENCIES = ["EUR", "GBP", "USD"] as const;
export const LIMITS = { lines: 50, note: 2 * 140 } as const;
export const Money = z.object({ amount: z.number().nonnegative(), currency: z.enum(CURRENCIES) });
export default z.object({ street: z.string(), city: z.string() });
