// Runs every code block of the README and docs/, and holds the manual's tables to the code.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import * as latentrec from 'latentrec';
import { chromium } from 'playwright-core';
import * as prettier from 'prettier';
import { findChromium } from '../../scripts/browser.js';
import { serveFolder } from '../../web/scripts/site.js';

const { algorithms, limits, train } = latentrec;
const root = join(import.meta.dirname, '../..');
const read = (path) => readFileSync(join(root, path), 'utf8');
const manifest = JSON.parse(read('package.json'));

const PAGES = [
  'README.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const FENCE = /^( *)```(.*)\n([^]*?)^\1```$/gm;
// Its blocks are the files of one site, each named in its first line.
const SITE_PAGE = 'docs/on-the-device.md';

function blocksOf(page) {
  const text = read(page);
  return [...text.matchAll(FENCE)].map(({ 1: indent, 2: language, 3: code, index }) => ({
    language,
    code: code.replaceAll(new RegExp(`^${indent}`, 'gm'), ''),
    place: `${page}:${text.slice(0, index).split('\n').length}`,
  }));
}

const proseOf = (page) => read(page).replaceAll(FENCE, '');
const squeezed = (text) => text.replaceAll(/\s/g, '');

// A user's project, with the package installed.
let project;
before(() => {
  project = mkdtempSync(join(tmpdir(), 'latentrec-docs-'));
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(root, join(project, 'node_modules', 'latentrec'), 'junction');
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
});
after(() => rmSync(project, { recursive: true }));

/** A comment after a `console.log` is what it prints, spacing aside. */
async function runProgram(code) {
  writeFileSync(join(project, 'block.js'), code);
  const { stdout } = await promisify(execFile)(process.execPath, ['block.js'], {
    cwd: project,
    timeout: 60_000,
  });
  const expected = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, output]) => output);
  if (expected.length > 0) assert.equal(squeezed(stdout), squeezed(expected.join(' ')));
}

/** Commands are too slow to run here, so what they name must exist. */
function checkCommand(line) {
  const [program, ...words] = line
    .replace(/#.*/, '')
    .replace(/^(\w+=\S+ )+/, '')
    .trim()
    .split(/\s+/);
  if (program === 'npm' && words[0] === 'install') {
    assert.ok(words.length === 1 || words[1].endsWith(`/${manifest.name}-${manifest.version}.tgz`), line);
  } else if (program === 'npx') {
    const help = execFileSync(process.execPath, [
      join(root, manifest.bin[words[0]]),
      words[1],
      '--help',
    ]).toString();
    for (const flag of words.filter((word) => word.startsWith('--')))
      assert.match(help, new RegExp(`^ +${flag}( |$)`, 'm'));
  } else if (program === 'npm') {
    assert.ok(words[0] === 'pack' || (words[0] === 'run' ? words[1] : words[0]) in manifest.scripts, line);
  } else {
    const path = program === 'node' ? words.find((word) => !word.startsWith('-')) : program;
    assert.ok(existsSync(join(root, path)), line);
  }
}

/** C++ must be a quotation of what the engine is compiled from. */
function checkQuotation(code) {
  const sources = readdirSync(join(root, 'src'), { recursive: true }).filter((name) =>
    /\.[ch]pp$/.test(name),
  );
  assert.ok(sources.some((name) => read(join('src', name)).includes(code)));
}

const RUNNERS = {
  js: runProgram,
  sh: (code) =>
    code
      .trim()
      .split(/\n+|&&/)
      .forEach(checkCommand),
  cpp: checkQuotation,
};

describe('code blocks', () => {
  for (const { language, code, place } of PAGES.filter((page) => page !== SITE_PAGE).flatMap(blocksOf)) {
    it(place, async () => {
      assert.ok(language in RUNNERS, `Nothing runs a block of "${language}".`);
      await RUNNERS[language](code);
    });
  }
});

const executablePath = findChromium();
const missing = 'Chromium was not found: install it or set CHROMIUM_PATH';

describe(SITE_PAGE, { skip: !executablePath && process.env.CI !== 'true' && missing }, () => {
  const REACT_ENTRY = `
    import { StrictMode } from 'react';
    import { createRoot } from 'react-dom/client';
    import { ForYou } from './for-you.jsx';
    createRoot(document.body.appendChild(document.createElement('div'))).render(<StrictMode><ForYou /></StrictMode>);`;
  const files = new Map(blocksOf(SITE_PAGE).map(({ code }) => [/^\/\/ (\S+)\n/.exec(code)?.[1], code]));
  let browser, server;

  before(async () => {
    assert.ok(executablePath, missing);
    await runProgram(files.get('build-model.js'));
    for (const [name, code] of [...files, ['react.jsx', REACT_ENTRY]])
      writeFileSync(join(project, name), code);
    const outdir = join(project, 'public');
    const { metafile } = await build({
      entryPoints: ['main.js', 'worker.js', 'react.jsx'],
      absWorkingDir: project,
      nodePaths: [join(root, 'node_modules')],
      outdir,
      bundle: true,
      format: 'esm',
      jsx: 'automatic',
      metafile: true,
    });
    const unused = [...files.keys()].filter((name) => !(name in metafile.inputs));
    assert.deepEqual(unused, ['build-model.js']);
    for (const name of ['main', 'react']) {
      writeFileSync(
        join(outdir, `${name}.html`),
        `<!doctype html><script type="module" src="${name}.js"></script>`,
      );
    }
    server = await serveFolder(outdir);
    browser = await chromium.launch({ executablePath });
  });
  after(async () => {
    await browser?.close();
    await server?.close();
  });

  for (const [name, title] of Object.entries({ main: 'a plain page', react: 'React with a Worker' })) {
    it(`${title} follows a click, and remembers it`, async () => {
      const page = await browser.newPage();
      const errors = [];
      page.on('pageerror', (error) => errors.push(error));
      const leadsWith = (text) => page.locator('button:first-child', { hasText: text }).waitFor();
      await page.goto(`${server.url}${name}.html`);
      await leadsWith(/whisk|apron/);
      await page.getByText('tent').click();
      await leadsWith('stove');
      await page.reload();
      await leadsWith('stove');
      assert.deepEqual(errors, []);
    });
  }
});

describe('the option tables', () => {
  const PAGE = 'docs/algorithms.md';
  const quoted = (value) => `\`${typeof value === 'string' ? `'${value}'` : value}\``;

  function valuesOf({ kind, choices, parts, min, max, isText }) {
    if (kind === 'choice') return choices.map(quoted).join(', ');
    if (kind === 'attributes') return isText ? 'text by id' : 'tags by id';
    const range = max < 1e6 ? `${min} to ${max}` : min > 0 && min < 1 ? 'above 0' : `from ${min}`;
    return kind === 'rates' ? `${range}, or \`{ ${parts.join(', ')} }\`` : range;
  }

  function rowOf([name, spec]) {
    const fallback = spec.kind === 'attributes' ? 'none' : 'derived';
    const conditions = Object.entries(spec.when ?? {}).map(
      ([other, value]) => ` (with \`${other}: '${value}'\`)`,
    );
    const meaning = spec.meaning.replace(/\{.*\}/, '`$&`') + conditions.join('');
    return [
      `\`${name}\``,
      valuesOf(spec),
      spec.default === undefined ? fallback : quoted(spec.default),
      meaning,
    ];
  }

  function tableOf({ options }) {
    const rows = [
      ['Option', 'Values', 'Default', 'Meaning'],
      Array(4).fill('-'),
      ...Object.entries(options).map(rowOf),
    ];
    return rows.map((cells) => `| ${cells.join(' | ')} |\n`).join('');
  }

  it('are those of `algorithms` (UPDATE_DOCS=1 rewrites them)', async () => {
    const sections = read(PAGE).split(/^(?=## )/m);
    for (const [name, spec] of Object.entries(algorithms)) {
      const at = sections.findIndex((section) => section.startsWith(`## ${name}\n`));
      assert.ok(at >= 0, `${name} has no section.`);
      const table = /^\| Option .*\n(\|.*\n)*/m;
      assert.equal(
        table.test(sections[at]),
        Object.keys(spec.options).length > 0,
        `The option table of ${name}`,
      );
      sections[at] = sections[at].replace(table, () => tableOf(spec));
    }
    const filepath = join(root, PAGE);
    const wanted = await prettier.format(sections.join(''), {
      ...(await prettier.resolveConfig(filepath)),
      filepath,
    });
    if (process.env.UPDATE_DOCS) writeFileSync(filepath, wanted);
    assert.equal(read(PAGE), wanted);
  });
});

describe('the reference', () => {
  const rows = [0, 1, 2, 3, 4, 5].map((at) => ({
    user: at % 2,
    item: at % 3,
    rating: at,
    weight: at + 1,
    time: at * 1e6,
  }));

  it('names every export and every member of a model', async () => {
    const members = Object.getOwnPropertyNames(Object.getPrototypeOf(await train(rows)));
    const text = proseOf('docs/api.md');
    const absent = [...Object.keys(latentrec), ...members].filter(
      (name) => !new RegExp(`\`(model\\.)?${name}[\`(]`).test(text),
    );
    assert.deepEqual(absent, ['constructor']);
  });

  it('gives the limits', () => {
    const listed = [...proseOf('docs/api.md').matchAll(/^\| `(\w+)` +\| ([\d,]+) +\|/gm)];
    assert.deepEqual(
      Object.fromEntries(listed.map(([, name, most]) => [name, Number(most.replaceAll(',', ''))])),
      limits,
    );
  });

  it('names every array that a saved model can hold', () => {
    const text = proseOf('docs/file-format.md');
    // The fold-in rules are described by their headers, which the page links to.
    const sources = readdirSync(join(root, 'src/model'), { recursive: true }).filter(
      (name) => /\.[ch]pp$/.test(name) && !/^(format1|fold_in.(?!side))/.test(name),
    );
    const names = sources.flatMap((name) =>
      [...read(join('src/model', name)).matchAll(/archive(?:\.(?!require)\w+\(|, )"([\w.]+)"/g)].map(
        ([, array]) => array,
      ),
    );
    assert.ok(names.length > 50);
    assert.deepEqual(
      names.filter((name) => !new RegExp(`[\`.]${name}[\`.]`).test(text)),
      [],
    );
  });
});

describe('links and commands in the prose', () => {
  const anchorsOf = (page) =>
    [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

  for (const page of PAGES) {
    it(page, () => {
      const text = proseOf(page);
      for (const [, command] of text.matchAll(/`(npm [^`]+)`/g)) RUNNERS.sh(command);
      const broken = [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
        ([, path, anchor]) => {
          const target = path ? join(dirname(page), path) : page;
          return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
        },
      );
      assert.deepEqual(
        broken.map(([link]) => link),
        [],
      );
    });
  }
});
