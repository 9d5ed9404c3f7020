import fs from 'node:fs';
import { build } from 'esbuild';

/**
 * Heavy packages that few runs need. Each match is the name of a file under dist/packages, and
 * what shares a file shares its modules. To add a package, add its pattern.
 */
const SEPARATE = [
  /^node-sql-parser\/build\/\w+/,
  /^@modelcontextprotocol\/sdk/,
  /^@typesafe-ai\/sdk/,
  /^re2js/,
  /^chokidar/,
  /^hyparquet/,
  /^vscode-languageserver/,
];

/**
 * Keeps those packages out of a bundle in dist/. A package's file is read when the `require` or
 * `import()` that names it runs, so source code names packages as usual and runs unbundled too.
 */
export function separatePackages() {
  const files = new Map();
  const plugin = {
    name: 'separate-packages',
    setup(bundler) {
      const filter = new RegExp(SEPARATE.map(({ source }) => source).join('|'));
      bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'separate' }));
      bundler.onResolve({ filter: /^\.\/packages\//, namespace: 'separate' }, ({ path }) => ({
        path,
        external: true,
      }));
      bundler.onLoad({ filter: /./, namespace: 'separate' }, ({ path }) => {
        const name = filter.exec(path)[0].replace('@', '').replaceAll('/', '-');
        files.set(name, (files.get(name) ?? new Set()).add(path));
        const file = JSON.stringify(`./packages/${name}.js`);
        return { contents: `module.exports = require(${file})[${JSON.stringify(path)}]();` };
      });
    },
  };

  /** Builds the files that the bundle turned out to need. */
  async function write(options) {
    const results = await Promise.all(
      [...files].map(([name, modules]) => {
        const loaders = [...modules]
          .sort()
          .map((module) => JSON.stringify(module))
          .map((module) => `exports[${module}] = () => require(${module});`);
        return build({
          ...options,
          stdin: { contents: loaders.join('\n'), resolveDir: '.' },
          outdir: undefined,
          outfile: `dist/packages/${name}.js`,
          sourcemap: false,
        });
      }),
    );
    for (const stale of fs.existsSync('dist/packages') ? fs.readdirSync('dist/packages') : []) {
      if (!files.has(stale.replace(/\.js$/, ''))) fs.rmSync(`dist/packages/${stale}`);
    }
    return results;
  }

  return { plugin, write };
}
