import { remember } from "../i18n/wordings";
import { createStore } from "../ui/store";
import { browserKey } from "./browserKey";
import type { Args, Method, Schemas, Value } from "./types";

const BRIDGE = "/api/botharness";

/** The signed-in address of a route that is not a method, for a link, a picture, an upload or a stream. */
export const address = (path: string, query: Record<string, string> = {}) =>
  `${BRIDGE}/${path}?${new URLSearchParams({ ...query, browserKey: browserKey() })}`;

/** The Host answered, and refused. */
export class Refused extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** The argument to correct, which is the `name` of its field in a form. */
    readonly field?: string | null,
  ) {
    super(message);
  }

  static from({ code, message, sentence, field }: Schemas["BridgeError"]): Refused {
    if (sentence) remember({ [message]: sentence });
    return new Refused(code, message, field);
  }
}

/** No answer came, so the call may or may not have taken effect. */
export class Unreachable extends Error {}

export const signedOut = createStore(false);

export async function call<M extends Method>(
  method: M,
  args: Args<M>,
  options?: Pick<RequestInit, "signal" | "keepalive">,
): Promise<Value<M>> {
  const response = await fetch(`${BRIDGE}/${method}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Browser-Key": browserKey() },
    body: JSON.stringify({ args }),
    ...options,
  }).catch(() => {
    throw new Unreachable();
  });
  signedOut.set(response.status === 401);
  const answer = await response.json().catch(() => undefined);
  remember(answer?.sentences);
  if (answer?.ok) return answer.value;
  if (answer?.error) throw Refused.from(answer.error);
  if (response.ok || response.status >= 502) throw new Unreachable();
  throw new Refused("http", `HTTP ${response.status} ${response.statusText}`);
}
