import * as money from "./shared/money";
import Place from "@shared/money";
import { Address, Channel, CURRENCIES as CODES, LIMITS, Price, z } from "./shared";

export const Label = ({ text }: { text: string }) => <b>{text}</b>;

export const named = z.object({ total: Price, to: Address });
export const namespace = z.object({ total: money.Money.nullable() });
export const aliased = Place.extend({ country: z.string() });
export const constants = z.object({ code: z.enum(CODES), note: z.string().max(LIMITS.note), by: z.enum(Channel) });
