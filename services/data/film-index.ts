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

/** The names in a title such as "Seven (a.k.a. Se7en) (1995)": the whole, then each part. */
function parseTitle(title: string): { names: string[]; year?: string } {
  const whole = title.replace(YEAR, '');
  const parts = whole.split(/\((?:a\.k\.a\.)?|\)/).filter((part) => part.trim() !== '');
  return { names: [whole, ...parts].map(plainName), year: YEAR.exec(title)?.[1] };
}

/** Finds films by title, as people type them. */
export class FilmIndex {
  private readonly byName = new Map<string, { item: number; year?: string; isWholeName: boolean }[]>();

  constructor(titles: readonly string[]) {
    for (const [item, title] of titles.entries()) {
      const { names, year } = parseTitle(title);
      for (const name of new Set(names)) {
        const films = this.byName.get(name) ?? [];
        films.push({ item, year, isWholeName: name === names[0] });
        this.byName.set(name, films);
      }
    }
  }

  /** The numbers of the items that a title may mean. */
  find(title: string): number[] {
    const { names, year } = parseTitle(title);
    const films = (this.byName.get(names[0]) ?? []).filter((film) => !year || !film.year || film.year === year);
    // With a year, "Heat (1995)" is never "Heat (Hitze) (1995)". Without one, it may be any film of that name.
    const exact = year ? films.filter(({ isWholeName }) => isWholeName) : [];
    return (exact.length > 0 ? exact : films).map(({ item }) => item);
  }
}
