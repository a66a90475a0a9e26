const YEAR = /\s*\((\d{4})[-–\d]*\)\s*$/;
const ARTICLES = 'the|a|an|la|le|les|l|il|el|los|las|der|die|das';
const TRAILING_ARTICLE = new RegExp(`^(.*), (${ARTICLES})'?$`);

export function hasYear(title: string): boolean {
  return YEAR.test(title);
}

/** A name without case, accents or punctuation, and with "X, The" turned round. */
function plainName(name: string): string {
  const lower = name.toLowerCase().trim().replace(TRAILING_ARTICLE, '$2 $1').replaceAll('&', 'and');
  return lower.normalize('NFKD').replace(/[^\p{L}\p{N}]/gu, '') || lower;
}

interface Title {
  /** The whole name, and then each that brackets hold or leave, as in "Seven (a.k.a. Se7en)". */
  readonly names: readonly string[];
  /** What stands before the first colon or dash, and after the last. */
  readonly halves: readonly string[];
  readonly year?: number;
}

function parseTitle(title: string): Title {
  const whole = title.replace(YEAR, '');
  const parts = whole.split(/\((?:a\.k\.a\.)?|\)/).filter((part) => part.trim() !== '');
  const pieces = (parts[0] ?? '').split(/: | [-–] /);
  const halves = pieces.length > 1 ? [pieces[0], pieces[pieces.length - 1]] : [];
  return {
    names: [whole, ...parts].map(plainName),
    halves: halves.map(plainName),
    year: Number(YEAR.exec(title)?.[1]) || undefined,
  };
}

/** Finds films by title, as people type them. */
export class FilmIndex {
  private readonly titles: readonly Title[];
  private readonly byName = new Map<string, number[]>();
  private readonly byHalf = new Map<string, number[]>();

  constructor(titles: readonly string[]) {
    this.titles = titles.map(parseTitle);
    for (const [item, { names, halves }] of this.titles.entries()) {
      for (const [index, keys] of [
        [this.byName, names],
        [this.byHalf, halves],
      ] as const) {
        for (const key of new Set(keys)) {
          const items = index.get(key) ?? [];
          items.push(item);
          index.set(key, items);
        }
      }
    }
  }

  /** The numbers of the items that a title may mean. */
  find(title: string): number[] {
    const { names, year } = parseTitle(title);
    const items = (this.byName.get(names[0]) ?? []).filter(
      (item) => !year || (this.titles[item].year ?? year) === year,
    );
    // With a year, "Heat (1995)" is never "Heat (Hitze) (1995)". Without one, it may be any film of that name.
    const exact = year ? items.filter((item) => this.titles[item].names[0] === names[0]) : [];
    return exact.length > 0 ? exact : items;
  }

  /** Those of the same year under a longer or shorter title, or else of the same name a year apart, as catalogues differ. */
  findNear(title: string): number[] {
    const { names, halves, year = Number.NaN } = parseTitle(title);
    const within =
      (years: number) =>
      (item: number): boolean =>
        Math.abs((this.titles[item].year ?? Number.NaN) - year) <= years;
    const longerOrShorter = [
      ...(this.byHalf.get(names[0]) ?? []),
      ...halves.flatMap((half) => this.byName.get(half) ?? []),
    ];
    const sameYear = [...new Set(longerOrShorter)].filter(within(0));
    return sameYear.length > 0 ? sameYear : (this.byName.get(names[0]) ?? []).filter(within(1));
  }

  /** Those of any year that have this name, or begin or end with it. */
  findNamesakes(title: string): number[] {
    const [name] = parseTitle(title).names;
    return [...(this.byName.get(name) ?? []), ...(this.byHalf.get(name) ?? [])];
  }
}
