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

/** A store that this browser remembers. Where storage is blocked or full, it lasts as long as the tab. */
export function createSavedStore<T>(name: string, initial: T): Store<T> {
  const key = `botharness.${name}`;
  const store = createStore(initial);
  try {
    store.set(JSON.parse(localStorage.getItem(key) ?? "null") ?? initial);
  } catch {}
  store.subscribe(() => {
    try {
      // Removed first, so that a value too large to save does not leave an outdated one behind.
      localStorage.removeItem(key);
      localStorage.setItem(key, JSON.stringify(store.get()));
    } catch {}
  });
  return store;
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}
