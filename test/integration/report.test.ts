import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { kindred, scratch } from '../support/cli.js';

const FIXTURE = packagePath('test/fixtures/result-v1.json');
const fixture = () => JSON.parse(readFileSync(FIXTURE, 'utf8'));
const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find(existsSync);

test('a result of format version 1 opens', async () => {
  const { code, stdout, cwd } = await kindred(['report', FIXTURE, '--out', 'out']);
  expect(code).toBe(0);
  expect(stdout).toContain(fixture().final.mae.toFixed(4));
  expect(readFileSync(join(cwd, 'out', 'recall.svg'), 'utf8')).toContain('pod kill');
});

test.each([
  ['{"name": "package"}', /is no Kindred result \(it has no formatVersion/],
  [JSON.stringify({ ...fixture(), breakdown: { byRatings: [{}] } }), /is no Kindred result \(breakdown/],
  ['{"formatVersion": 1, "rou', /not JSON, or is cut short/],
  [JSON.stringify({ ...fixture(), rounds: [{}] }), /is no Kindred result \(rounds\.0/],
  ['{"formatVersion": 3}', /formatVersion 3.*upgrade/],
])('what is no readable result is refused (%#)', async (text, cause) => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'a.json'), text);
  const { code, stderr } = await kindred(['report', 'a.json'], { cwd });
  expect([code, readdirSync(cwd)]).toEqual([2, ['a.json']]);
  expect(stderr).toMatch(cause);
});

test.skipIf(!executablePath && !process.env.KINDRED_REQUIRE_CHROMIUM)(
  'in Chromium a comparison fits wide and narrow screens, loads nothing, and shows names as text',
  async () => {
    expect(executablePath, 'chromium on the PATH').toBeDefined();
    const cwd = scratch();
    const names = ['<script>document.title = "ran"</script>', '"><img src=x>&amp;\u0000'];
    for (const [at, name] of names.entries()) {
      const result = fixture();
      Object.assign(result.experiment, { name });
      Object.assign(result.data, { name, synthetic: false, digest: name });
      mkdirSync(join(cwd, 'saved', `${at}`), { recursive: true });
      writeFileSync(join(cwd, 'saved', `${at}`, 'result.json'), JSON.stringify(result));
    }
    const { code, stderr } = await kindred(['report', 'saved', '--out', 'out'], { cwd });
    expect(code).toBe(0);
    expect(stderr).toContain('digests differ');

    const browser = await chromium.launch({ executablePath });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const urlOf = (name) => pathToFileURL(join(cwd, 'out', name)).href;
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(urlOf('report.html'));
    expect(requests).toEqual([urlOf('report.html')]);
    expect(await page.locator('script, img').count()).toBe(0);
    expect(await page.locator('td').allTextContents()).toContain(names[0]);
    expect(await page.locator('#mae text').allTextContents()).toContain(names[0]);

    const plots = readdirSync(join(cwd, 'out')).filter((name) => name.endsWith('.svg'));
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
      const widths = await page.locator('figure > svg').evaluateAll((all) => all.map((svg) => svg.clientWidth));
      expect(widths.filter((drawn) => drawn > 300)).toHaveLength(plots.length);
    }
    for (const plot of plots) {
      await page.goto(urlOf(plot));
      expect(await page.locator('parsererror, script').count(), plot).toBe(0);
    }
  },
);
