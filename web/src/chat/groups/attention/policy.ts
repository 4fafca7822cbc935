import type { Value } from "../../../core/api/types";
import { useText } from "../../../core/i18n/language";
import { text } from "./text";

export type Source = Value<"botSourcePolicies">["sources"][number];
export type Policy = Source["policy"];
export type Rule = Pick<Policy, "wake" | "count" | "intervalSeconds" | "delivery">;

/** A rule in a few words. A message that always wakes has only its delivery to tell. */
export function useSummary(): (rule: Rule, hasDelivery?: boolean) => string {
  const t = useText(text);
  return ({ wake, count = 0, intervalSeconds = 0, delivery = "steer" }, hasDelivery) => {
    if (hasDelivery) return t.deliveries[delivery];
    return wake === "digest" ? t.digest(count, intervalSeconds) : t.wakes[wake];
  };
}
