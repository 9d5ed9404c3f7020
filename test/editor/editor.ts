import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {
  downloadAndUnzipVSCode,
  resolveCliArgsFromVSCodeExecutablePath,
} from '@vscode/test-electron';
import { _electron, type Page } from 'playwright-core';
import { NO_JUDGE } from '../lsp/editor';
import { launchBrowser } from './browser';

export interface Editor {
  readonly page: Page;
  close(): Promise<void>;
}

export interface Setup {
  /** An empty folder for the editor's own data. */
  readonly home: string;
  readonly workspace: string;
  readonly vsix: string;
  /** User settings, beside those that every test has. */
  readonly settings?: object;
  /** What another installed extension contributes, as in its manifest. */
  readonly neighbour?: object;
  /** Opens the folder in Restricted Mode. Default: it is trusted. */
  readonly asksForTrust?: boolean;
}

/** The version that the suite's selectors were written for. */
const VSCODE_VERSION = '1.114.0';
export const WINDOW = { width: 1360, height: 860 };

const SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.settings.enableNaturalLanguageSearch': false,
  'json.schemaDownload.enable': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'npm.fetchOnlinePackageInfo': false,
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Dark Modern',
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': { other: 'off', comments: 'off', strings: 'off' },
  'editor.suggestOnTriggerCharacters': false,
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
};

/**
 * Opens `workspace` in a real editor with the .vsix installed: code-server if
 * GRAINLINE_CODE_SERVER names its prefix, and otherwise a downloaded VS Code.
 */
export async function launchEditor(setup: Setup): Promise<Editor> {
  const user = path.join(setup.home, 'data', 'User');
  fs.mkdirSync(user, { recursive: true });
  fs.writeFileSync(
    path.join(user, 'settings.json'),
    JSON.stringify({ ...SETTINGS, ...setup.settings }),
  );
  if (setup.neighbour) installNeighbour(setup.home, setup.neighbour);
  const prefix = process.env.GRAINLINE_CODE_SERVER;
  return prefix ? launchCodeServer(prefix, setup) : launchDesktop(setup);
}

/** The editor takes in the folders that it finds, as long as it has installed nothing itself. */
function installNeighbour(home: string, contributes: object): void {
  const folder = path.join(home, 'extensions', 'test.neighbour-1.0.0');
  const manifest = { publisher: 'test', name: 'neighbour', version: '1.0.0', contributes };
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(
    path.join(folder, 'package.json'),
    JSON.stringify({ ...manifest, engines: { vscode: '^1.99.0' } }),
  );
}

function commonArguments(home: string): string[] {
  return [
    `--user-data-dir=${path.join(home, 'data')}`,
    `--extensions-dir=${path.join(home, 'extensions')}`,
    '--disable-telemetry',
  ];
}

function trustArguments({ asksForTrust }: Setup): string[] {
  return asksForTrust ? [] : ['--disable-workspace-trust'];
}

async function launchDesktop(setup: Setup): Promise<Editor> {
  const { home, workspace, vsix } = setup;
  const executablePath = await downloadAndUnzipVSCode(VSCODE_VERSION).catch((cause: unknown) => {
    const advice =
      'Install code-server from conda-forge, and set GRAINLINE_CODE_SERVER to its prefix.';
    throw new Error(`VS Code could not be downloaded. ${advice}`, { cause });
  });
  const [cli = ''] = resolveCliArgsFromVSCodeExecutablePath(executablePath);
  const common = commonArguments(home);
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // On Windows the command is a batch file, which only a shell can run.
  const shell = process.platform === 'win32';
  const quote = (word: string) => (shell ? `"${word}"` : word);
  execFileSync(quote(cli), [...common, ...asRoot, '--install-extension', vsix].map(quote), {
    shell,
  });
  const quiet = ['--disable-updates', ...trustArguments(setup), '--skip-release-notes'];
  const app = await _electron.launch({
    executablePath,
    env: { ...process.env, ...NO_JUDGE },
    args: [...common, ...asRoot, ...quiet, '--skip-welcome', workspace],
  });
  const page = await app.firstWindow();
  await page.setViewportSize(WINDOW);
  return { page, close: () => app.close() };
}

async function launchCodeServer(prefix: string, setup: Setup): Promise<Editor> {
  const { home, workspace, vsix } = setup;
  const config = path.join(home, 'config.yaml');
  fs.writeFileSync(config, 'auth: none\n');
  const xdg = path.join(home, 'xdg');
  const env = {
    ...process.env,
    ...NO_JUDGE,
    EXTENSIONS_GALLERY: '{}',
    XDG_DATA_HOME: xdg,
    XDG_CONFIG_HOME: xdg,
    XDG_CACHE_HOME: xdg,
  };
  // The `code-server` wrapper would run whichever Node is on PATH.
  const node = path.join(prefix, 'bin/node');
  const entry = path.join(prefix, 'share/code-server/out/node/entry.js');
  const common = [entry, `--config=${config}`, ...commonArguments(home), '--disable-update-check'];
  execFileSync(node, [...common, '--install-extension', vsix], { env });

  const browser = await launchBrowser();
  const server = spawn(
    node,
    [...common, '--bind-addr=127.0.0.1:0', '--disable-proxy', ...trustArguments(setup)],
    { env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] },
  );
  const close = async () => {
    await browser.close();
    if (server.pid === undefined || server.exitCode !== null) return;
    // The whole group: the extension host and the language server are in it.
    process.kill(-server.pid, 'SIGKILL');
    await once(server, 'exit');
  };
  try {
    const address = await addressOf(server);
    const page = await (await browser.newContext({ viewport: WINDOW })).newPage();
    await page.goto(`${address}/?folder=${encodeURIComponent(workspace)}`);
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function addressOf(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = '';
    server.stdout?.on('data', (chunk) => {
      output += String(chunk);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
      if (address) resolve(address);
    });
    server.on('exit', () => reject(new Error(`code-server ended early:\n${output}`)));
  });
}
