export * from "./money.js";
export { default as Address, Money as Price } from "./money";
export { z } from "zod";

export enum Channel {
  Mail = "mail",
  Phone = "phone",
}
