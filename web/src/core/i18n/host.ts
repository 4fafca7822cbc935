import { createStore, useStore } from "../ui/store";
import { type Translator, translator } from "./catalog";
import { language } from "./language";

const ENGLISH: Translator = { sentences: String, phrase: String, summary: String };
const chinese = createStore(ENGLISH);

async function load(): Promise<void> {
  if (language.get() !== "zh-CN" || chinese.get() !== ENGLISH) return;
  const catalog = await import("./host.zh-CN.json").catch(() => undefined);
  if (catalog) chinese.set(translator(catalog.default));
}

language.subscribe(load);
void load();

/** Puts the Host's own words, never a person's or a Bot's, in the chosen language. */
export function useHostWords(): Translator {
  const loaded = useStore(chinese);
  return useStore(language) === "zh-CN" ? loaded : ENGLISH;
}

export function HostWords({ children }: { children: string }) {
  return useHostWords().sentences(children);
}
