import { useSyncExternalStore } from "react";

/** A value outside React that components can watch. */
export interface Store<T> {
  get(): T;
  set(value: T): void;
  subscribe(listener: () => void): () => void;
}

export function createStore<T>(initial: T): Store<T> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      if (Object.is(value, current)) return;
      current = value;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/**
 * A store that this browser remembers. Where storage is blocked or full, it lasts as long as the tab.
 * With `everyTab`, a change shows at once in the other tabs too.
 */
export function createSavedStore<T>(name: string, initial: T, { everyTab = false } = {}): Store<T> {
  const key = `botharness.${name}`;
  const store = createStore(initial);
  const load = () => attempt(() => store.set(JSON.parse(localStorage.getItem(key) ?? "null") ?? store.get()));
  load();
  if (everyTab) addEventListener("storage", (event) => event.key === key && load());
  return {
    ...store,
    set(value) {
      if (Object.is(value, store.get())) return;
      // A value too large to save must not leave an outdated one behind.
      if (!attempt(() => localStorage.setItem(key, JSON.stringify(value)))) attempt(() => localStorage.removeItem(key));
      store.set(value);
    },
  };
}

function attempt(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}
