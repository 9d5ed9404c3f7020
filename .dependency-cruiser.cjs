// Each layer may import only the layers before it.
const LAYERS = [
  'text',
  'jinja',
  'sql',
  'project',
  'plan',
  'facts',
  'contracts',
  'migrations',
  'rules',
  'store',
  'workspace',
  'witness',
  'judge',
  'warehouse',
  'conventions',
  'mcp',
  'lsp',
  'cli',
];
const PURE = ['text', 'jinja', 'sql', 'plan', 'facts', 'contracts', 'migrations', 'rules'];
const folders = (names) => `^server/src/(${names.join('|')})/`;

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    ...LAYERS.slice(0, -1).map((name, index) => ({
      name: `${name}-imports-a-later-layer`,
      severity: 'error',
      from: { path: folders([name]) },
      to: { path: folders(LAYERS.slice(index + 1)) },
    })),
    {
      name: 'pure-layers-use-no-node-modules',
      severity: 'error',
      from: { path: folders(PURE) },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'lsp-types-stay-in-the-front-end',
      severity: 'error',
      from: { path: '^(server|shared)/src/', pathNot: folders(['lsp']) },
      to: { path: 'node_modules/vscode-' },
    },
    {
      name: 'rules-read-the-plan-not-syntax',
      severity: 'error',
      from: { path: folders(['rules']) },
      to: { path: folders(['sql']), pathNot: '^server/src/sql/dialects\\.ts$' },
    },
    {
      name: 'client-talks-to-the-server-through-shared',
      severity: 'error',
      from: { path: '^(client|shared)/' },
      to: { path: '^server/' },
    },
    {
      name: 'server-knows-no-client',
      severity: 'error',
      from: { path: '^(server|shared)/' },
      to: { path: '^client/' },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
