import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { buildDuckDb } from './build/duckdb.mjs';
import { englishOnly } from './build/english-only.mjs';
import { separatePackages } from './build/separate-packages.mjs';

const common = {
  bundle: true,
  minify: true,
  sourcemap: 'linked',
  metafile: true,
  logLevel: 'warning',
  outdir: 'dist',
  plugins: [englishOnly],
};
const node = { ...common, platform: 'node', target: 'node20', format: 'cjs' };
const separate = separatePackages();

const results = await Promise.all([
  build({
    ...node,
    entryPoints: { cli: 'server/src/cli/main.ts' },
    loader: { '.sql': 'text' },
    banner: { js: '#!/usr/bin/env node' },
    plugins: [...common.plugins, separate.plugin],
  }),
  build({ ...node, entryPoints: { extension: 'client/src/extension.ts' }, external: ['vscode'] }),
  build({
    ...common,
    entryPoints: [
      { in: 'client/src/webview/main.tsx', out: 'main' },
      { in: 'media/sidebar.css', out: 'main' },
    ],
    outdir: 'dist/webview',
    // The browser inside VS Code 1.99.
    target: 'chrome132',
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
  }),
  buildDuckDb(),
]);
results.push(...(await separate.write(node)));
writeNotices(results.flatMap(({ metafile }) => Object.keys(metafile.inputs)));
await writeSettingsSchema();

/** The JSON Schema of grainline.yml, from the zod schema that validates it. */
async function writeSettingsSchema() {
  const outfile = path.resolve('.cache/settings-schema.cjs');
  const contents = `
    import { toJSONSchema } from 'zod';
    import { settingsSchema } from './server/src/project/settings';
    export const schema = toJSONSchema(settingsSchema, { io: 'input', target: 'draft-7' });`;
  await build({ bundle: true, platform: 'node', stdin: { contents, resolveDir: '.' }, outfile });
  const { schema } = createRequire(import.meta.url)(outfile);
  const text = JSON.stringify({ title: 'grainline.yml', ...schema }, null, 2);
  fs.writeFileSync('dist/grainline.schema.json', `${text}\n`);
}

/** The licences of what is bundled ask for their text to travel with it. */
function writeNotices(inputs) {
  const folders = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  const notices = [];
  for (const folder of folders) {
    const manifest = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
    // A package may arrive with its dependencies already bundled into it.
    for (const name of Object.keys(manifest.dependencies ?? {})) {
      const found = [`${folder}/node_modules/${name}`, `node_modules/${name}`].find(fs.existsSync);
      if (found) folders.add(found);
    }
    const texts = fs
      .readdirSync(folder)
      .filter((name) => /^(licen[cs]e|notice|thirdpartynotices)/i.test(name))
      .map((name) => fs.readFileSync(path.join(folder, name), 'utf8').trim());
    if (texts.length === 0) throw new Error(`${folder} is bundled, and has no licence file.`);
    const { name, version, license, repository } = manifest;
    const heading = `${name} ${version} (${license})\n${repository?.url ?? repository ?? ''}`;
    notices.push([heading, ...texts].join('\n\n'));
  }
  fs.writeFileSync(
    'dist/THIRD-PARTY-NOTICES.txt',
    ['Grainline bundles these packages.', ...notices.sort()].join(`\n\n${'-'.repeat(80)}\n\n`) +
      '\n',
  );
}
