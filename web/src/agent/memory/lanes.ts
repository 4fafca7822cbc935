export interface Row {
  /** The lane of the commit's dot. */
  lane: number;
  /** Lanes that come from the row above into the dot, that leave it for the row below, and that pass it by. */
  entering: number[];
  leaving: number[];
  passing: number[];
}

/** Lays out commits, children first, so that each line runs from a commit to one of its parents. */
export function layOut(commits: { id: string; parents: string[] }[]): Row[] {
  const awaited: (string | undefined)[] = [];
  const lanesWhere = (test: (id?: string) => boolean) => awaited.flatMap((id, lane) => (test(id) ? [lane] : []));
  const free = () => lanesWhere((id) => !id)[0] ?? awaited.length;
  return commits.map(({ id, parents }) => {
    const entering = lanesWhere((each) => each === id);
    const passing = lanesWhere((each) => !!each && each !== id);
    const lane = entering[0] ?? free();
    for (const each of entering) awaited[each] = undefined;
    const leaving = parents.map((parent, index) => {
      const next = index === 0 ? lane : awaited.includes(parent) ? awaited.indexOf(parent) : free();
      awaited[next] = parent;
      return next;
    });
    return { lane, entering, leaving, passing };
  });
}
