/** Formats that are no table, by how they begin. They get a message of their own, and are never read. */
const OTHER_FORMATS: readonly (readonly [RegExp, string])[] = [
  [/^\s*<(!doctype|html|head|body|!--)/i, 'is a web page, not a table; download the data file itself'],
  [/^\s*<(\?xml|graphml|gexf)/i, 'is XML, not a table; export it as CSV'],
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer, not the data; fetch that with `git lfs pull`'],
  [/^\s*(\[\s*[[{]|\{\s*\n)/, 'is one JSON document; write one object a line (JSON Lines), or CSV'],
  [/^\s*\d+(:|\|\d+)\n\d+[,\t ]/, 'has blocks of rows, each under an id of its own; put that id in every row'],
  [
    /^\s*(\*vertices|graph\s*\[|(di)?graph\b.*\{|(c.*\n)*p (edge|col|sp) )/i,
    'is a graph in Pajek, GML, DOT or DIMACS; export it as an edge list',
  ],
  [/^%+MatrixMarket/i, 'is a Matrix Market file; delete its % lines and the line of sizes below them'],
];

export function otherFormat(text: string): string | undefined {
  return OTHER_FORMATS.find(([start]) => start.test(text))?.[1];
}
