/** A folder's `repairs.tsx` is found by its name, and draws the repairs whose codes it lists. */
import type { ComponentType } from "react";
import type { Action } from "./items";

export type Repairs = Record<string, ComponentType<{ action: Action }>>;

const modules = import.meta.glob<Repairs>("/src/**/repairs.tsx", { eager: true, import: "repairs" });

export const repairFor = (code: string) => Object.values(modules).find((each) => Object.hasOwn(each, code))?.[code];
