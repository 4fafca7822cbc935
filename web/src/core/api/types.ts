/** Names for the generated types. `npm run types` writes `schema.d.ts` from the Host's OpenAPI document. */
import type { components, paths } from "./schema";

type Json<T> = T extends { content: { "application/json": infer Body } } ? Body : never;
type Operations = {
  [Path in keyof paths as Path extends `/api/botharness/${infer Name}`
    ? paths[Path] extends { post: { requestBody: { content: { "application/json": { args: unknown } } } } }
      ? Name
      : never
    : never]: NonNullable<paths[Path]["post"]>;
};

export type Method = keyof Operations;
export type Args<M extends Method> = NonNullable<Json<NonNullable<Operations[M]["requestBody"]>>["args"]>;
export type Value<M extends Method> = Extract<Json<Operations[M]["responses"][200]>, { value: unknown }>["value"];

export type Bot = Value<"get">["bot"];
export type BotState = Bot["aggregateState"];
export type Channel = Value<"channelDm">["channel"];
export type Message = Value<"channelSend">["message"];
export type Author = Message["author"];
export type Card = NonNullable<Message["card"]>;
export type Grant = Value<"grantCreate">["grant"];
export type Session = Value<"sessionDetail">["session"];
export type ModelSettings = Value<"modelSettings">;
export type Provider = ModelSettings["providers"][number];

export type Schemas = components["schemas"];

/** The stream's events, by name. */
export type Events = Schemas["StreamEvents"];

export type Draft = Events["channel/draft"];
export type BotActivity = Events["activity/snapshot"]["bots"][number];
