/** The Host's sentences in Chinese, from one file for each of its features. Load this module lazily. */
import type { Catalog } from "./catalog";

const files = import.meta.glob<Record<string, string>>("./zh-CN/*.json", { eager: true, import: "default" });

export const catalog: Catalog = new Map(Object.values(files).flatMap((file) => Object.entries(file)));
