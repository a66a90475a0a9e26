import { printable } from './format.js';
import type { Chapter, Figure, Report, Table } from './report.js';

const STYLE = `
body { margin: 0 auto; padding: 1rem 1rem 3rem; max-width: 76rem; font: 16px/1.5 system-ui, sans-serif;
  color: #1a1a1a; background: #fff; overflow-wrap: break-word; }
h1 { font-size: 1.7rem; line-height: 1.2; }
h2 { font-size: 1.2rem; margin-top: 2.2rem; padding-bottom: .2rem; border-bottom: 1px solid #ccc; }
p { max-width: 50rem; margin: .5rem 0; }
.warning { padding: .5rem .8rem; border-left: 4px solid #d55e00; background: #fdf1e7; white-space: pre-wrap; }
.error { border-color: #b00020; background: #fdeaea; }
.notice { border-color: #0072b2; background: #eaf3f9; }
.table { overflow-x: auto; margin: .8rem 0; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem 1.2rem .25rem 0; text-align: left; vertical-align: top; border-bottom: 1px solid #e6e6e6; }
th { border-color: #888; vertical-align: bottom; }
.number { text-align: right; }
td.number { white-space: nowrap; }
.figures { display: grid; gap: 2rem 3rem; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)); }
figure { margin: 1rem 0 0; break-inside: avoid; }
svg { max-width: 100%; height: auto; }
figcaption { font-size: .9rem; color: #444; }`;

function element(tag: string, text: string, className?: string): string {
  const escaped = printable(text).replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<${tag}${className ? ` class="${className}"` : ''}>${escaped}</${tag}>`;
}

function tableHtml({ head, rows, numeric = [] }: Table): string {
  const row = (tag: string, cells: readonly string[]): string =>
    `<tr>${cells.map((cell, column) => element(tag, cell, numeric.includes(column) ? 'number' : undefined)).join('')}</tr>`;
  const body = rows.map((cells) => row('td', cells)).join('\n');
  return `<div class="table" tabindex="0"><table><thead>${row('th', head)}</thead><tbody>\n${body}\n</tbody></table></div>`;
}

function chapterHtml(
  { title, paragraphs = [], tables = [], figures = [] }: Chapter,
  svgs: Map<Figure, string>,
): string {
  const drawn = figures.map(
    (figure) => `<figure id="${figure.name}">${svgs.get(figure)}${element('figcaption', figure.caption)}</figure>`,
  );
  return [
    element('h2', title),
    ...paragraphs.map((text) => element('p', text)),
    ...tables.map(tableHtml),
    ...(drawn.length > 0 ? [`<div class="figures">${drawn.join('\n')}</div>`] : []),
  ].join('\n');
}

/** One page that needs no script and no other file, and whose policy forbids both. */
export function pageHtml(report: Report, chapters: readonly Chapter[], svgs: Map<Figure, string>): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${element('title', `${report.title} · Kindred`)}
<style>${STYLE}
</style>
</head>
<body>
${element('h1', report.title)}
${report.lead.map((text) => element('p', text)).join('\n')}
${report.errors.map((text) => element('p', `Error: ${text}`, 'warning error')).join('\n')}
${report.warnings.map((text) => element('p', text, 'warning')).join('\n')}
${report.notices.map((text) => element('p', `Notice: ${text}`, 'warning notice')).join('\n')}
${chapters.map((chapter) => chapterHtml(chapter, svgs)).join('\n')}
</body>
</html>
`;
}
