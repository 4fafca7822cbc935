/** The worker or pool that a path such as `build-box:/srv/app` is on. Empty for the Host. */
export function siteOf(path: string): string {
  return /^(@?[a-z0-9][a-z0-9._-]+):\//.exec(path)?.[1] ?? "";
}
