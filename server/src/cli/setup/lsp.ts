import { Option, type Command } from 'commander';

export function registerLsp(program: Command): void {
  program
    .command('lsp')
    .description('start the language server')
    .option('--stdio', 'talk over standard input and output (the default)')
    .addOption(new Option('--node-ipc').hideHelp())
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async ({ nodeIpc }: { nodeIpc?: boolean }) => {
      const { startServer } = await import('../../lsp/server');
      startServer(nodeIpc ? 'ipc' : 'stdio');
    });
}
