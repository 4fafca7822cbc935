/** A key that makes a retry safe. `crypto.randomUUID` is missing on plain-HTTP origins. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(16)), (value) => (value % 36).toString(36)).join("");
}
