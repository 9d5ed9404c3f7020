import type { EditorSettings } from '../../shared/src/protocol';

/** A `grainline mcp` for each project, which reads it as the editor does. */
export function agentServers(
  projects: readonly { readonly name: string; readonly folder: string }[],
  { target, vars }: Pick<EditorSettings, 'target' | 'vars'>,
): { label: string; args: string[] }[] {
  const flags = [
    ...(target === '' ? [] : [`--target=${target}`]),
    ...(Object.keys(vars).length === 0 ? [] : [`--vars=${JSON.stringify(vars)}`]),
  ];
  return projects.map(({ name, folder }) => {
    // The editor tells servers apart by their labels.
    const shared = projects.some((other) => other.name === name && other.folder !== folder);
    const label = projects.length === 1 ? 'Grainline' : `Grainline (${shared ? folder : name})`;
    return { label, args: ['mcp', ...flags, folder] };
  });
}
